import { label, logAt, podName, type Layout } from './layout';

const ofPods = logAt(
  String.raw`(?<namespace>${label})_(?<pod>${podName})_[\da-f-]{32,36}/(?<container>${label})/\d{1,9}\.log`,
);
const ofContainers = logAt(
  String.raw`(?<pod>${podName})_(?<namespace>${label})_(?<container>${label})-[\da-f]{64}\.log`,
);
/** The earlier part of a run's log, which does not show how the run ended. */
const rotated = /_[\da-f-]{32,36}\/[^/]+\/\d{1,9}\.log\.\d{8}-\d{6}(?:\.gz)?$/;

/** A node's /var/log/pods and /var/log/containers. */
export const kubelet: Layout = (path) =>
  rotated.test(path) ? 'other' : (ofPods(path) ?? ofContainers(path));
