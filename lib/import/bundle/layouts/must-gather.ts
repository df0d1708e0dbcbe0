import { label, logAt, podName, type Layout } from './layout';

const log = logAt(
  String.raw`namespaces/(?<namespace>${label})/pods/(?<pod>${podName})/(?<container>${label})/\k<container>/logs/(?:current|(?<previous>previous))(?:\.insecure)?\.log`,
);
/** Resources are filed by API group, and a group outside the core has a dot in its name. */
const unused =
  /\/cluster-scoped-resources\/|\/namespaces\/[^/]+\/(?:core\/(?!pods|events)|(?:[^/.]+\.[^/]+|batch|policy|autoscaling)\/|pods\/.*\/logs\/rotated\/)/;

/** OpenShift's `oc adm must-gather` and `oc adm inspect`. */
export const mustGather: Layout = (path) => log(path) ?? (unused.test(path) ? 'other' : null);
