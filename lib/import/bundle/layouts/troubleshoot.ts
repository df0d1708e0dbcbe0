import { label, logAt, podName, type Layout } from './layout';

const log = logAt(
  String.raw`cluster-resources/pods/logs/(?<namespace>${label})/(?<pod>${podName})/(?<container>${label}?)(?<previous>-previous)?\.log`,
);
const unused =
  /\/cluster-resources\/(?!(?:pods|events|deployments|replicasets|statefulsets|daemonsets)\/)|\/cluster-resources\/.*-(?:logs-errors\.log|errors\.json)$/;

/** A support bundle of Troubleshoot. */
export const troubleshoot: Layout = (path) => (unused.test(path) ? 'other' : log(path));
