export { NoSuchPage as default } from '../components/shell/screens';
