// Reports the median of 7 runs at 5,000 pods and of 3 at 50,000, with one kubeconfig. Each whyz run must name
// the five causes and call the other 45 controllers healthy. Most of its cost is in examining them: an event
// list, a log and two probes for each. At 50,000 pods it also reads 5,000 Deployments, Roles and RoleBindings.
import type { Report } from '../../../server/feed/report';
import { runWhyz } from '../../e2e/whyz';
import { assertRightAnswer } from '../answers';
import { podsText, SIZES } from '../cluster/sizes';
import type { BenchCluster } from '../cluster/start';
import type { Row, SizedMeasure } from '../measure';
import { median } from '../statistics';

/** `whyz status` against `kubectl get pods -A`, in turns, each from its start to its exit. */
export const status: SizedMeasure = {
  id: 'status',
  async runAt(cluster): Promise<Row[]> {
    const [runs, atMost] = cluster.pods < SIZES.large ? [7, 0.5] : [3, 0.1];
    // Fills kubectl's discovery cache, as daily use would.
    await cluster.kubectl(['get', 'pods', '-n', 'default']);
    const whyz: number[] = [];
    const kubectl: number[] = [];
    for (let run = 0; run < runs; run++) {
      whyz.push(await timeWhyz(cluster));
      kubectl.push(await timeKubectl(cluster));
    }
    return [
      {
        label: `whyz status, ${podsText(cluster.pods)}`,
        measured: { value: median(whyz), unit: 's' },
        peer: { name: 'kubectl get pods -A', value: median(kubectl) },
        target: { of: 'ratio', atMost },
        details: { whyz, kubectl },
      },
    ];
  },
};

async function timeWhyz(cluster: BenchCluster): Promise<number> {
  const [seconds, { code, stdout, stderr }] = await timed(() =>
    runWhyz(['status', '--json', '--kubeconfig', cluster.kubeconfig]),
  );
  if (code !== 1) throw new Error(`whyz status ended with code ${code}, though controllers fail. ${stderr}`);
  assertRightAnswer(JSON.parse(stdout) as Report, cluster);
  return seconds;
}

async function timeKubectl(cluster: BenchCluster): Promise<number> {
  const [seconds, table] = await timed(() => cluster.kubectl(['get', 'pods', '-A']));
  const rows = table.split('\n').length;
  if (rows < cluster.pods) throw new Error(`kubectl printed ${rows} rows for ${podsText(cluster.pods)}.`);
  return seconds;
}

async function timed<T>(work: () => Promise<T>): Promise<[seconds: number, result: T]> {
  const startedAt = performance.now();
  const result = await work();
  return [(performance.now() - startedAt) / 1000, result];
}
