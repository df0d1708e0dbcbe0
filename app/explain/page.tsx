export { ExplainScreen as default } from '../../components/explain/ExplainScreen';
