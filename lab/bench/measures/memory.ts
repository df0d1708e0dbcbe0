// whyz has no viewer. Each tool runs on for 30 s after it shows everything: the five causes, or the full count
// of pods in k9s's title.
import { setTimeout as sleep } from 'node:timers/promises';
import { installTools } from '../../cluster/tools';
import { startWhyz } from '../../e2e/whyz';
import { untilRightAnswer } from '../answers';
import { podsText } from '../cluster/sizes';
import type { BenchCluster } from '../cluster/start';
import { startK9s } from '../k9s';
import type { Row, SizedMeasure } from '../measure';
import { usageOf } from '../processes';

/** How long each tool runs on once it shows everything. */
const HOLD_MS = 30_000;

/** The peak resident memory of `whyz serve`, with its history on, against that of k9s showing every pod. */
export const memory: SizedMeasure = {
  id: 'memory',
  prepare: () => installTools(['k9s']),
  async runAt(cluster, [smaller]): Promise<Row[]> {
    const measured = { value: await peakOfWhyz(cluster), unit: 'MB' as const };
    const label = `Peak memory of whyz serve, ${podsText(cluster.pods)}`;
    const peer = { name: 'k9s', value: await peakOfK9s(cluster) };
    if (!smaller) return [{ label, measured, peer, target: { of: 'ratio', atMost: 0.3 } }];
    return [
      { label, measured, peer },
      {
        label: 'Growth of that peak',
        measured,
        peer: { name: 'the smaller cluster', value: smaller.measured.value },
        target: { of: 'ratio', atMost: 1.25 },
      },
    ];
  },
};

async function peakOfWhyz(cluster: BenchCluster): Promise<number> {
  const whyz = await startWhyz(['--kubeconfig', cluster.kubeconfig]);
  try {
    await untilRightAnswer(whyz, cluster);
    await sleep(HOLD_MS);
    return usageOf(whyz.pid).peakMb;
  } finally {
    await whyz.stop();
  }
}

async function peakOfK9s(cluster: BenchCluster): Promise<number> {
  const k9s = await startK9s(cluster.kubeconfig, cluster.pods);
  try {
    await sleep(HOLD_MS);
    return usageOf(k9s.pid).peakMb;
  } finally {
    await k9s.stop();
  }
}
