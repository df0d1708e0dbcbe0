// Reports the median of 7 runs at 5,000 pods and of 3 at 50,000, with one kubeconfig. Each whyz run must name
// the five causes and call the other 45 controllers healthy. Most of its cost is in examining them: an event
// list, a log and two probes for each. At 50,000 pods it also reads 5,000 Deployments, Roles and RoleBindings.
// Every time counts from the start of the process. For the page, the browser is already running.
import type { Page } from 'playwright-core';
import type { Report } from '../../../server/feed/report';
import { runWhyz, startWhyz } from '../../e2e/whyz';
import { assertRightAnswer } from '../answers';
import type { Crashing } from '../cluster/controllers';
import { podsText, SIZES } from '../cluster/sizes';
import type { BenchCluster } from '../cluster/start';
import { startDistantServer } from '../distant';
import type { Row, SizedMeasure } from '../measure';
import { median } from '../statistics';
import { withPage } from '../watchers/page';

const ROUND_TRIP_MS = 50;
const ALL_PODS = 'kubectl get pods -A';

/** In seconds. */
type Timing = () => Promise<number>;

/** `whyz status` against kubectl, in turns. */
export const status: SizedMeasure = {
  id: 'status',
  async runAt(cluster): Promise<Row[]> {
    const { kubeconfig, pods } = cluster;
    const isSmall = pods < SIZES.large;
    // Fills kubectl's discovery cache, as daily use would.
    await cluster.kubectl(['get', 'pods', '-n', 'default']);
    const inTurns = async (
      label: string,
      atMost: number,
      own: Timing,
      name: string,
      peer: Timing,
    ): Promise<Row> => {
      const [whyz, kubectl]: [number[], number[]] = [[], []];
      while (whyz.length < (isSmall ? 7 : 3)) {
        whyz.push(await own());
        kubectl.push(await peer());
      }
      return {
        label: `${label}, ${podsText(pods)}`,
        measured: { value: median(whyz), unit: 's' },
        peer: { name, value: median(kubectl) },
        target: { of: 'ratio', atMost },
        details: { whyz, kubectl },
      };
    };
    const allPods = (): Promise<number> => timeKubectl(cluster, kubeconfig);
    const whole = await inTurns(
      'whyz status',
      isSmall ? 0.5 : 0.1,
      () => timeWhyz(cluster, kubeconfig),
      ALL_PODS,
      allPods,
    );
    const [one] = cluster.crashing;
    if (!isSmall || !one) return [whole];

    const distant = await startDistantServer(kubeconfig, ROUND_TRIP_MS);
    try {
      await cluster.kubectl([`--kubeconfig=${distant.kubeconfig}`, 'get', 'pods', '-n', 'default']);
      const pod =
        (await cluster.kubectl(['get', 'pods', '-n', one.namespace, '-o', 'name'])).split('\n')[0] ?? '';
      return [
        whole,
        await inTurns(
          'The first cause in the terminal',
          0.25,
          () => timeFirstCause(cluster),
          ALL_PODS,
          allPods,
        ),
        await withPage('about:blank', (page) =>
          inTurns('The first cause on the page', 0.25, () => timeFirstRow(cluster, page), ALL_PODS, allPods),
        ),
        await inTurns(
          'whyz status KIND/NAME',
          1.5,
          () => timeOne(cluster, one),
          'kubectl describe and logs',
          () => timeDescribe(cluster, one, pod),
        ),
        await inTurns(
          `whyz status, ${ROUND_TRIP_MS} ms away`,
          1,
          () => timeWhyz(cluster, distant.kubeconfig),
          ALL_PODS,
          () => timeKubectl(cluster, distant.kubeconfig),
        ),
      ];
    } finally {
      distant.stop();
    }
  },
};

async function timeWhyz(cluster: BenchCluster, kubeconfig: string): Promise<number> {
  const [seconds, { code, stdout, stderr }] = await timed(() =>
    runWhyz(['status', '--json', '--kubeconfig', kubeconfig]),
  );
  if (code !== 1) throw new Error(`whyz status ended with code ${code}, though controllers fail. ${stderr}`);
  assertRightAnswer(JSON.parse(stdout) as Report, cluster);
  return seconds;
}

async function timeKubectl(cluster: BenchCluster, kubeconfig: string): Promise<number> {
  const [seconds, table] = await timed(() =>
    cluster.kubectl([`--kubeconfig=${kubeconfig}`, 'get', 'pods', '-A']),
  );
  const rows = table.split('\n').length;
  if (rows < cluster.pods) throw new Error(`kubectl printed ${rows} rows for ${podsText(cluster.pods)}.`);
  return seconds;
}

async function timeFirstCause({ kubeconfig, crashing }: BenchCluster): Promise<number> {
  const startedAt = performance.now();
  let seconds: number | undefined;
  const onOutput = (text: string): void => {
    const [, namespace, id] = /FAILING ([^/]+)\/[^]*?^ {2}([\w-]+) \((?:certain|likely)\)/m.exec(text) ?? [];
    if (crashing.some((each) => each.namespace === namespace && each.cause === id))
      seconds ??= (performance.now() - startedAt) / 1000;
  };
  const { stdout } = await runWhyz(['status', '--kubeconfig', kubeconfig], { onOutput });
  if (seconds === undefined) throw new Error(`whyz status did not begin with a right cause: ${stdout}`);
  return seconds;
}

async function timeFirstRow({ kubeconfig, crashing }: BenchCluster, page: Page): Promise<number> {
  const rows = crashing.map(({ namespace, cause }) => `[data-key^="${namespace}/"][data-cause="${cause}"]`);
  const [seconds, whyz] = await timed(async () => {
    const started = await startWhyz(['--kubeconfig', kubeconfig]);
    await page.goto(started.url, { waitUntil: 'commit' });
    await page.waitForFunction((selector) => document.querySelector(selector), rows.join());
    return started;
  });
  await page.goto('about:blank');
  await whyz.stop();
  return seconds;
}

async function timeOne({ kubeconfig }: BenchCluster, { namespace, name, cause }: Crashing): Promise<number> {
  const [seconds, { stdout }] = await timed(() =>
    runWhyz(['status', `deploy/${name}`, '-n', namespace, '--kubeconfig', kubeconfig]),
  );
  if (!stdout.includes(`  ${cause} (`)) throw new Error(`whyz status did not name ${cause}: ${stdout}`);
  return seconds;
}

async function timeDescribe(cluster: BenchCluster, { namespace }: Crashing, pod: string): Promise<number> {
  const [seconds] = await timed(async () => {
    await cluster.kubectl(['describe', '-n', namespace, pod]);
    await cluster.kubectl(['logs', '--previous', '-n', namespace, pod]);
  });
  return seconds;
}

async function timed<T>(work: () => Promise<T>): Promise<[seconds: number, result: T]> {
  const startedAt = performance.now();
  const result = await work();
  return [(performance.now() - startedAt) / 1000, result];
}
