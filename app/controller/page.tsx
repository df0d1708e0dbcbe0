export { ControllerScreen as default } from '../../components/controller/ControllerScreen';
