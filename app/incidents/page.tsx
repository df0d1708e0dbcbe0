export { IncidentsScreen as default } from '../../components/incidents/IncidentsScreen';
