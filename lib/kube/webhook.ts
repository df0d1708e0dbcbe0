import type {
  V1LabelSelector,
  V1RuleWithOperations,
  V1ValidatingWebhookConfiguration,
} from '@kubernetes/client-node';
import type { WebhookFact } from '../observations/rollout';
import { listOf } from '../text/format';
import type { Raw } from './raw';
import { selects } from './selector';

/** A mutating configuration has the same fields. */
export type RawWebhookConfiguration = Raw<V1ValidatingWebhookConfiguration>;

export interface ServedWebhook {
  service: { namespace: string; name: string };
  fact: WebhookFact;
}

/** Those that refuse writes when their Service does not answer, which is the default. */
export function failClosedWebhooks(
  kind: WebhookFact['kind'],
  { metadata, webhooks = [] }: RawWebhookConfiguration,
): ServedWebhook[] {
  return webhooks.flatMap((webhook) => {
    const {
      name,
      clientConfig: { service },
      failurePolicy,
      rules = [],
      matchConditions = [],
    } = webhook;
    if (!service || failurePolicy === 'Ignore' || rules.length === 0) return [];
    const narrowed =
      narrows(webhook.namespaceSelector) || narrows(webhook.objectSelector) || matchConditions.length > 0;
    const writes = [...new Set(rules.map(writesOf))];
    return {
      service: { namespace: service.namespace, name: service.name },
      fact: { kind, configuration: metadata?.name ?? '', name, writes, narrowed },
    };
  });
}

/** Unlike a label selector, a Service's selects nothing when it is empty. */
export function serviceSelects(selector: Record<string, string>, labels: Record<string, string>): boolean {
  return Object.keys(selector).length > 0 && selects({ matchLabels: selector }, labels);
}

function narrows({ matchLabels = {}, matchExpressions = [] }: Raw<V1LabelSelector> = {}): boolean {
  return Object.keys(matchLabels).length > 0 || matchExpressions.length > 0;
}

function writesOf({ operations = [], apiGroups = [], resources = [] }: Raw<V1RuleWithOperations>): string {
  const verbs = operations.includes('*')
    ? ['create', 'update', 'delete']
    : operations.map((verb) => verb.toLowerCase());
  const targets = apiGroups.flatMap((group) => resources.map((resource) => targetOf(group, resource)));
  return `${listOf(verbs, 4)} of ${listOf([...new Set(targets)], 6)}`;
}

function targetOf(group: string, resource: string): string {
  if (resource === '*' || resource === '*/*') {
    return group === '*' ? 'every resource' : `every resource in ${group || 'the core group'}`;
  }
  return group === '' || group === '*' ? resource : resource.replace(/^[^/]*/, (name) => `${name}.${group}`);
}

export interface PodWebhook extends Pick<WebhookFact, 'kind' | 'configuration' | 'name'> {
  service: ServedWebhook['service'];
  namespaceSelector: Raw<V1LabelSelector>;
  /** An expression may exempt the pod, and whyz does not evaluate those. */
  hasConditions: boolean;
}

/** The fail-closed webhooks that are asked before a pod with these labels is created, in some namespace. */
export function podWebhooks(
  kind: WebhookFact['kind'],
  { metadata, webhooks = [] }: RawWebhookConfiguration,
  labels: Record<string, string>,
): PodWebhook[] {
  const has = (all: string[] | undefined, ...wanted: string[]): boolean =>
    all?.some((each) => each === '*' || wanted.includes(each)) ?? false;
  const admitsPods = ({
    operations,
    apiGroups,
    apiVersions,
    resources,
    scope,
  }: Raw<V1RuleWithOperations>): boolean =>
    has(operations, 'CREATE') &&
    has(apiGroups, '') &&
    has(apiVersions, 'v1') &&
    has(resources, 'pods', '*/*') &&
    scope !== 'Cluster';
  return webhooks.flatMap((webhook) => {
    const { name, clientConfig, failurePolicy, rules, objectSelector = {}, namespaceSelector = {} } = webhook;
    const { service } = clientConfig;
    if (
      !service ||
      failurePolicy === 'Ignore' ||
      !rules?.some(admitsPods) ||
      !selects(objectSelector, labels)
    )
      return [];
    const hasConditions = Boolean(webhook.matchConditions?.length);
    return { kind, configuration: metadata?.name ?? '', name, service, namespaceSelector, hasConditions };
  });
}
