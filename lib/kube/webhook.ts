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
