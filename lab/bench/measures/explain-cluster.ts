// Reports the median of 3 runs at each size. Every workload fails, which is the most work, and whyz must
// name the cause of each.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { packTar } from 'modern-tar';
import type { Explanation } from '../../../lib/explain/explanation';
import { runWhyz } from '../../e2e/whyz';
import type { OwnMeasure, Row } from '../measure';
import { progress } from '../progress';
import { median } from '../statistics';

const SIZES = [1000, 10_000] as const;

interface Input {
  cause: string;
  contentOf(pods: string[]): Promise<Uint8Array> | string;
}

function crashedPod(name: string, reason: string, exitCode: number): object {
  const times = { startedAt: '2025-03-04T10:00:00Z', finishedAt: '2025-03-04T10:00:05Z' };
  const state = {
    waiting: {
      reason: 'CrashLoopBackOff',
      message: `back-off 5m0s restarting failed container=manager pod=${name}`,
    },
  };
  const lastState = { terminated: { reason, exitCode, ...times } };
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, namespace: 'bench', uid: name, creationTimestamp: '2025-03-04T09:00:00Z' },
    spec: { containers: [{ name: 'manager', image: 'example.com/manager:1' }] },
    status: {
      phase: 'Running',
      containerStatuses: [{ name: 'manager', ready: false, restartCount: 5, state, lastState }],
    },
  };
}

function podList(pods: string[], reason: string, exitCode: number): string {
  const items = pods.map((name) => crashedPod(name, reason, exitCode));
  return JSON.stringify({ apiVersion: 'v1', kind: 'List', items }, null, 4);
}

async function bundleOf(pods: string[]): Promise<Uint8Array> {
  const log =
    'panic: assignment to entry in nil map\n\ngoroutine 1 [running]:\nmain.main()\n\t/src/main.go:12 +0x1d\n';
  const files = [
    { name: 'bundle/cluster-resources/pods/bench.json', text: podList(pods, 'Error', 2) },
    ...pods.map((pod) => ({
      name: `bundle/cluster-resources/pods/logs/bench/${pod}/manager.log`,
      text: log,
    })),
  ];
  return gzipSync(
    await packTar(files.map(({ name, text }) => ({ header: { name, size: text.length }, body: text }))),
  );
}

function eventTable(pods: string[]): string {
  const rows = pods.flatMap((pod) => [
    `bench   5m   Normal    Scheduled   pod/${pod}   Successfully assigned bench/${pod} to node-a`,
    `bench   1m   Warning   Failed      pod/${pod}   Failed to pull image "example.com/${pod}:1": not found`,
  ]);
  return ['NAMESPACE   LAST SEEN   TYPE   REASON   OBJECT   MESSAGE', ...rows].join('\n');
}

const INPUTS: Record<string, Input> = {
  'a support bundle': { cause: 'panic', contentOf: bundleOf },
  'a list of pods': { cause: 'oom-killed', contentOf: (pods) => podList(pods, 'OOMKilled', 137) },
  'a table of events': { cause: 'image-pull', contentOf: eventTable },
};

async function timeAt(size: number, input: Input, path: string): Promise<number> {
  const pods = Array.from({ length: size }, (_, index) => `operator${index}-7c9f6d5b8-x2k4q`);
  writeFileSync(path, await input.contentOf(pods));
  const seconds: number[] = [];
  for (let run = 0; run < 3; run++) {
    const startedAt = performance.now();
    const { code, stdout, stderr } = await runWhyz(['explain', path, '--json']);
    seconds.push((performance.now() - startedAt) / 1000);
    if (code !== 0) throw new Error(`whyz explain ended with code ${code}. ${stderr}`);
    const named = (JSON.parse(stdout) as Explanation).controllers.filter(
      ({ cause }) => cause?.id === input.cause,
    );
    if (named.length !== size)
      throw new Error(`whyz explain named ${input.cause} for ${named.length} of ${size} pods.`);
  }
  return median(seconds);
}

/** Whether the time of `whyz explain` grows in step with the cluster that was saved. */
export const explainCluster: OwnMeasure = {
  id: 'explain-cluster',
  async run(): Promise<Row[]> {
    const folder = mkdtempSync(join(tmpdir(), 'whyz-bench-'));
    const [small, large] = SIZES;
    const rows: Row[] = [];
    try {
      for (const [name, input] of Object.entries(INPUTS)) {
        progress(`whyz explain on ${name}`);
        const path = join(folder, 'saved');
        const peer = { name: `whyz on ${small} pods`, value: await timeAt(small, input, path) };
        rows.push({
          label: `whyz explain, ${name}, ${large} failing pods`,
          measured: { value: await timeAt(large, input, path), unit: 's' },
          peer,
          target: { of: 'ratio', atMost: 12 },
        });
      }
      return rows;
    } finally {
      rmSync(folder, { recursive: true });
    }
  },
};
