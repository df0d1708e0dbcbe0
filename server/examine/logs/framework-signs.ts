import type { V1Pod } from '@kubernetes/client-node';
import { frameworkOf } from '../../../lib/frameworks/read/registry';
import { ownsPod } from '../../../lib/kube/ownership';
import { summarizePod } from '../../../lib/kube/pod';
import type { Raw } from '../../../lib/kube/raw';
import { selectorQuery } from '../../../lib/kube/selector';
import type { WorkloadSummary } from '../../../lib/kube/workload';
import { readLines } from '../../cluster/lines';
import type { Context } from '../../collect/context';
import { LOGS } from '../../collect/limits';

const HEAD_BYTES = 65_536;

/** The framework that the start of one pod's log gives away. Rejects if the log cannot be read. */
export async function frameworkInLog(
  { client }: Context,
  workload: WorkloadSummary,
  signal: AbortSignal,
): Promise<string | null> {
  const { namespace, kind, name } = workload.fact;
  const path = `/api/v1/namespaces/${encodeURIComponent(namespace)}/pods`;
  const selection =
    kind === 'Pod'
      ? { fieldSelector: `metadata.name=${name}` }
      : { labelSelector: selectorQuery(workload.selector) };
  const { items } = await client.json<{ items: Raw<V1Pod>[] }>({
    path,
    query: { ...selection, limit: '3' },
    signal,
  });
  const pod = items
    .map(summarizePod)
    .find(
      (each) => ownsPod(workload, each) && each.fact.containers.some(({ state }) => state.kind === 'running'),
    )?.fact;
  if (!pod) return null;
  const stream = await client.stream({
    path: `${path}/${encodeURIComponent(pod.name)}/log`,
    query: { container: pod.primaryContainer, limitBytes: String(HEAD_BYTES) },
    timeoutMs: LOGS.readTimeoutMs,
    signal,
  });
  try {
    for await (const lines of readLines(stream, LOGS.maxLineLength)) {
      const framework = lines.map(frameworkOf).find((found) => found !== null);
      if (framework) return framework.name;
    }
    return null;
  } finally {
    stream.destroy();
  }
}
