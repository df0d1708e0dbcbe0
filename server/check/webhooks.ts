import type { V1Namespace, V1Pod, V1Service } from '@kubernetes/client-node';
import type { Raw } from '../../lib/kube/raw';
import { selectorQuery, selects, type Selector } from '../../lib/kube/selector';
import {
  podWebhooks,
  serviceSelects,
  type PodWebhook,
  type RawWebhookConfiguration,
} from '../../lib/kube/webhook';
import type { NextStart } from '../../lib/observations/next-start';
import type { Checking } from './checking';
import { corePath, Unread } from './cluster-reads';

const KINDS = ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'] as const;
const NAME_LABEL = 'kubernetes.io/metadata.name';

export interface OwnPods {
  labels: Record<string, string>;
  selector: Selector;
}

async function configurations(
  { reads, applied }: Checking,
  kind: PodWebhook['kind'],
): Promise<RawWebhookConfiguration[] | Unread> {
  const resource = `${kind.toLowerCase()}s`;
  const live = await reads.remember(resource, 'shared', `list ${resource}`, () =>
    reads.list(
      { path: `/apis/admissionregistration.k8s.io/v1/${resource}` },
      ({ metadata, webhooks }: RawWebhookConfiguration) => ({
        metadata: { name: metadata?.name },
        webhooks,
      }),
    ),
  );
  if (live instanceof Unread) return live;
  const all = [...live, ...(applied?.all<RawWebhookConfiguration>(kind) ?? [])];
  return [...new Map(all.map((each) => [each.metadata?.name, each])).values()];
}

async function selectsNamespace(
  { reads, applied, needs }: Checking,
  selector: Selector,
): Promise<boolean | Unread> {
  const { namespace } = needs.workload;
  const keys = [
    ...Object.keys(selector.matchLabels ?? {}),
    ...(selector.matchExpressions ?? []).map(({ key }) => key),
  ];
  const path = `/api/v1/namespaces/${encodeURIComponent(namespace)}`;
  const live = keys.every((key) => key === NAME_LABEL)
    ? {}
    : await reads.remember(
        path,
        'shared',
        'get namespaces',
        async () => (await reads.find<Raw<V1Namespace>>(path))?.metadata?.labels ?? {},
      );
  if (live instanceof Unread) return live;
  return selects(selector, {
    ...live,
    ...applied?.find('Namespace', null, namespace)?.metadata.labels,
    [NAME_LABEL]: namespace,
  });
}

/** Whether its pods are behind the Service, and no Ready pod of another workload is. */
async function servesAlone(
  { reads, applied }: Checking,
  { namespace, name }: PodWebhook['service'],
  own: OwnPods,
): Promise<boolean | Unread> {
  const services = await reads.remember(
    `service ${namespace} ${name}`,
    'shared',
    `list services in ${namespace}`,
    () =>
      reads.list(
        { path: corePath('services', namespace), query: { fieldSelector: `metadata.name=${name}` } },
        ({ spec }: Raw<V1Service>) => spec?.selector,
      ),
  );
  if (services instanceof Unread) return services;
  const selector =
    applied?.find<Raw<V1Service>>('Service', namespace, name)?.spec?.selector ?? services[0] ?? {};
  if (!serviceSelects(selector, own.labels)) return false;
  const labelSelector = selectorQuery({ matchLabels: selector });
  const pods = await reads.remember(
    `pods ${namespace} ${labelSelector}`,
    'shared',
    `list pods in ${namespace}`,
    () =>
      reads.list(
        { path: corePath('pods', namespace), query: { labelSelector } },
        ({ metadata, status }: Raw<V1Pod>) => ({
          labels: metadata?.labels ?? {},
          isReady: status?.conditions?.some((each) => each.type === 'Ready' && each.status === 'True'),
        }),
      ),
  );
  return pods instanceof Unread
    ? pods
    : !pods.some(({ labels, isReady }) => isReady && !selects(own.selector, labels));
}

export async function readOwnWebhooks(checking: Checking, own: OwnPods): Promise<NextStart['ownWebhooks']> {
  const found: NextStart['ownWebhooks'] = [];
  const holds = (answer: boolean | Unread): boolean => {
    if (answer instanceof Unread) checking.unread('webhooks', answer);
    return answer === true;
  };
  for (const kind of KINDS) {
    const all = await configurations(checking, kind);
    if (all instanceof Unread) checking.unread('webhooks', all);
    for (const webhook of all instanceof Unread
      ? []
      : all.flatMap((each) => podWebhooks(kind, each, own.labels))) {
      const { configuration, name, service, namespaceSelector, hasConditions } = webhook;
      if (service.namespace !== checking.needs.workload.namespace) continue;
      if (
        !holds(await selectsNamespace(checking, namespaceSelector)) ||
        !holds(await servesAlone(checking, service, own))
      )
        continue;
      if (hasConditions)
        checking.unread(
          'webhooks',
          `Its own webhook ${name} may have to admit its pods. That depends on its matchConditions, which whyz does not evaluate.`,
        );
      else found.push({ kind, configuration, name });
    }
  }
  return found;
}
