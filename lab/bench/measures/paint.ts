import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { toolPath } from '../../cluster/tools';
import { until } from '../../cluster/wait';
import { startWhyz } from '../../e2e/whyz';
import { Mirror } from '../cluster/mirror';
import { createEdgeNodes, ScriptedDaemonSet } from '../cluster/scripted-daemon-set';
import { startBenchCluster } from '../cluster/start';
import type { OwnMeasure, Row } from '../measure';
import { median, percentile } from '../statistics';
import { watchPaints, withPage } from '../watchers/page';
import { joinStream } from '../watchers/viewer';

const CHANGES = 500;
const PROBES = 5;
/** Between changes, at random, so that they fall on every part of whyz's cycles. */
const GAP_MS = { least: 40, most: 160 };

interface Change {
  name: string;
  restarts: number;
}

type Sighting = Change & { at: number };

/**
 * From the line of `kubectl get pods -w` until the same restart is painted in its row of the Overview, and
 * until it reaches a client of the stream that takes no patches.
 */
export const paint: OwnMeasure = {
  id: 'paint',
  async run(): Promise<Row[]> {
    const cluster = await startBenchCluster({ controllers: 9, crashing: 1 });
    await Mirror.multiply(cluster, 5);
    await createEdgeNodes(cluster.api, 1);
    const probes = Array.from({ length: PROBES }, (_, index) => {
      // Their namespaces sort first, which keeps their rows in the window.
      const identity = { namespace: `a-${index}`, name: `probe-${index}` };
      return { name: identity.name, script: new ScriptedDaemonSet(cluster.api, identity, 1) };
    });
    for (const { script } of probes) {
      await script.create();
      script.restart();
      await script.reportFirstPod('crashed');
    }

    const printed = watchWithKubectl(cluster.kubeconfig);
    const whyz = await startWhyz(['--kubeconfig', cluster.kubeconfig]);
    await until(
      'the initial list',
      async () => (await whyz.report()).source.surveyed && printed.length >= PROBES,
    );
    const received = await watchWholeEntries(whyz.url);
    const [toPaint, toClient] = await withPage(whyz.url, async (page) => {
      const rows = '[data-testid=controller-row][data-key^="a-"]';
      await page
        .locator(rows)
        .nth(PROBES - 1)
        .waitFor();
      const readPaints = await watchPaints(page, rows);
      const changes: Change[] = [];
      while (changes.length < CHANGES) {
        for (const { name, script } of probes) {
          await sleep(GAP_MS.least + Math.random() * (GAP_MS.most - GAP_MS.least));
          script.restart();
          await script.reportFirstPod('crashed');
          changes.push({ name, restarts: script.restarts });
        }
      }
      return until('every change to be printed and painted', async () => {
        const painted = (await readPaints()).flatMap(({ text, at }) =>
          sightingIn(text, /(probe-\d).*?([\d,]+) restart/, at),
        );
        const delaysTo = (shown: Sighting[]): number[] =>
          changes.map((change) => firstShown(change, shown) - firstShown(change, printed));
        return [delaysTo(painted), delaysTo(received)] as const;
      });
    });
    return [rowOf('the paint', toPaint, 250), rowOf('a client of whole entries', toClient, 1000)];
  },
};

function rowOf(end: string, delays: number[], atMost: number): Row {
  return {
    label: `From kubectl’s line to ${end}, 99th percentile`,
    measured: { value: percentile(delays, 0.99), unit: 'ms' },
    target: { of: 'value', atMost },
    details: { changes: delays.length, median: median(delays), longest: Math.max(...delays) },
  };
}

async function watchWholeEntries(whyzUrl: string): Promise<Sighting[]> {
  const received: Sighting[] = [];
  await joinStream(whyzUrl, {
    patches: false,
    onMessage(message): void {
      for (const { name, restarts } of 'controllers' in message ? message.controllers : [])
        received.push({ name: name ?? '', restarts, at: Date.now() });
    },
  });
  return received;
}

function watchWithKubectl(kubeconfig: string): Sighting[] {
  const child = spawn(toolPath('kubectl'), [`--kubeconfig=${kubeconfig}`, 'get', 'pods', '-A', '-w'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const printed: Sighting[] = [];
  createInterface(child.stdout).on('line', (line) =>
    printed.push(...sightingIn(line, /(probe-\d)\S* +\S+ +\S+ +(\d+)/, Date.now())),
  );
  return printed;
}

function sightingIn(text: string, pattern: RegExp, at: number): Sighting[] {
  const [, name, restarts] = pattern.exec(text) ?? [];
  return name && restarts ? [{ name, restarts: Number(restarts), at }] : [];
}

/** A change that was overtaken counts as shown when the later one is. */
function firstShown({ name, restarts }: Change, sightings: Sighting[]): number {
  const first = sightings.find((seen) => seen.name === name && seen.restarts >= restarts);
  if (!first) throw new Error(`Restart ${restarts} of ${name} was not shown.`);
  return first.at;
}
