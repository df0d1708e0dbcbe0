import type { Report } from '../../server/feed/report';
import { until } from '../cluster/wait';
import type { RunningWhyz } from '../e2e/whyz';
import type { BenchCluster } from './cluster/start';

/** Throws unless whyz found exactly the cluster's controllers, and the cause of each that crashes. */
export function assertRightAnswer({ controllers }: Report, { sound, crashing }: BenchCluster): void {
  const expected = sound.length + crashing.length;
  if (controllers.length !== expected)
    throw new Error(`whyz found ${controllers.length} controllers of ${expected}.`);
  const entryIn = (namespace: string): Report['controllers'][number] | undefined =>
    controllers.find((entry) => entry.namespace === namespace);
  for (const { namespace, name, cause } of crashing) {
    const named = entryIn(namespace)?.cause?.id;
    if (named !== cause) throw new Error(`For ${name}, whyz named ${named ?? 'no cause'} and not ${cause}.`);
  }
  for (const { namespace, name } of sound) {
    const verdict = entryIn(namespace)?.verdict;
    if (verdict !== 'healthy') throw new Error(`whyz calls ${name} ${verdict}, though it is sound.`);
  }
}

export async function untilRightAnswer(whyz: RunningWhyz, cluster: BenchCluster): Promise<void> {
  const isRight = async (): Promise<boolean> => {
    assertRightAnswer(await whyz.report(), cluster);
    return true;
  };
  await until('whyz to name every cause', isRight, 300_000);
}
