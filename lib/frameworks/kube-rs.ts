import type { Framework, Milestone } from './read/framework';
import { means, objectName, sourceFailing } from './read/wording';

/** `Kind.version.group/name.namespace`, in a span or in an error. */
const REFERENCE = /(?:object\.ref=|reconciler for object )(\w{1,100})\.[\w.-]{1,300}\/([\w.-]{1,320})/;
const RESOURCE = /\b([a-z\d]{1,63})(?:\.[\w.-]{1,253})? is forbidden/;

// It has no election and no metrics of its own. Below debug level it logs no sync, and of failed watches
// only the forbidden ones. A failed reconcile shows only if the program logs it.
export const kubeRs: Framework = {
  name: 'kube-rs',
  signature: /\bkube_runtime::/,
  milestones: [
    ...means<Milestone>({ kind: 'shutdown' }, /graceful shutdown requested, press/),
    ...means<Milestone>(
      { kind: 'sync-started', loop: null, endIsLogged: true },
      /applier runner held until store is ready$/,
    ),
    ...means<Milestone>({ kind: 'sync-finished', loop: null }, /store is ready, starting runner$/),
    {
      pattern: /\bwatch(?:er)? (?:(?:init)?list |watchevent )?error (?:with )?403: (.*)/,
      read: (_, [, error = '']) => sourceFailing(RESOURCE.exec(error)?.[1], error),
    },
  ],
  reconciles: means({ failed: true }, /reconciler for object \S{1,700} failed|\bReconcilerFailed\(/),
  origin: ({ message }) => {
    const [, loop, reference] = REFERENCE.exec(message) ?? [];
    const [, name = reference, namespace] = /^(.+)\.([\w-]+)$/.exec(reference ?? '') ?? [];
    return { loop, object: objectName(namespace, name) };
  },
  phrases: { apiClient: /kube(?:_client|_runtime)?::|HyperError|WatchFailed|InitialListFailed/ },
};
