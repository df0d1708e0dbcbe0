import type { Framework, Milestone, Reconcile } from './read/framework';
import { means, objectName, sourceFailing, workersStarted } from './read/wording';

const RESOURCE = /ResourceID ?\{ ?name='([^']{1,253})'(?:, namespace='([^']{0,63})')?/;
/** Before 5.3 its counters are tagged with the kind, and its gauges have the controller in their name. */
const by = ['controller_name', 'controller', 'kind'];

// It logs no successful reconcile, and has metrics only if the program adds Micrometer. After its last
// retry it is silent about an object, which whyz then counts as failing for an hour.
export const javaOperatorSdk: Framework = {
  name: 'Java Operator SDK',
  signature: /Operator SDK \S{1,40} \(commit: |\bio\.jav(?:aoperatorsdk)?\.ope/,
  syncTimeoutMs: 120_000,
  milestones: [
    ...means<Milestone>(
      { kind: 'shutdown' },
      /Operator SDK \S{1,40} is shutting down/,
      /Stopped leading for identity: \S{1,320} during graceful/,
    ),
    {
      pattern: /Starting '([^']{1,200})' controller for reconciler/,
      read: (_, [, loop = null]) => ({ kind: 'sync-started', loop, endIsLogged: true }),
    },
    { pattern: /'([^']{1,200})' controller started/, read: (_, [, loop]) => workersStarted(loop) },
    {
      pattern: /New leader with identity: (\S{1,320})/,
      read: (_, [, holder = '']) => ({ kind: 'leader-seen', holder }),
    },
    ...means<Milestone>(
      { kind: 'lease-lost', lease: null },
      /Stopped leading(?: for identity|, configured not to exit)/,
    ),
    {
      pattern: /listSyncAndWatch failed for \S{0,300}?\/?([a-z\d]{1,63}), will (?:retry|stop)/,
      read: (_, match) => sourceFailing(match[1], match.input),
    },
  ],
  reconciles: [
    ...means<Reconcile>({ failed: true, retryMs: Infinity, isPostscript: true }, /Exhausted retries for /),
    ...means({ failed: true, retryMs: Infinity }, /error during event processing .{1,600}last attempt/),
    ...means({ failed: true }, /[Ee]rror during event processing /),
  ],
  origin: ({ message }) => {
    const [, name, namespace] = RESOURCE.exec(message) ?? [];
    return { object: objectName(namespace === 'null' ? undefined : namespace, name) };
  },
  metrics: [
    { metric: /^(?:operator_sdk_)?reconciliations_success_total$/, by, loop: ['reconciles'] },
    {
      metric: /^(?:operator_sdk_)?reconciliations_fail(?:ed|ure)_total$/,
      by,
      loop: ['reconciles', 'errors'],
    },
    { metric: /^operator_sdk_reconciliations_queue_size_(\w+)$/, queue: 'depth' },
    { metric: /^reconciliations_queue$/, by, queue: 'depth' },
    { metric: /^reconciliations_retries_total$/, by, queue: 'retries' },
  ],
  phrases: {
    apiClient: /KubernetesClientException|io\.fabric8|Operation: \[\w{1,20}\]/,
    packages: /^io\.(?:fabric8|kubernetes|javaoperatorsdk)\./,
  },
};
