// One viewer stays, and every 2 s another comes and goes and /metrics is scraped. A short run does not level
// off, because the history is still filling.
import { mkdtempSync, readdirSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startWhyz, type RunningWhyz } from '../../e2e/whyz';
import { startBenchCluster } from '../cluster/start';
import type { OwnMeasure, Row, Unit } from '../measure';
import { usageOf } from '../processes';
import { progress } from '../progress';
import { scrape } from '../watchers/scrape';
import { joinStream } from '../watchers/viewer';

/** How `--soak-minutes` reaches the sandbox. */
export const SOAK_MINUTES_VARIABLE = 'WHYZ_SOAK_MINUTES';
const DEFAULT_MINUTES = 30;
const SAMPLE_MS = 2000;
/** The mean of the last third against that of the middle third. Steady growth from nothing gives 1.67. */
const LEVEL = 1.1;

interface Sample {
  memory: number;
  heap: number;
  sockets: number;
  database: number;
}

const QUANTITIES: [name: keyof Sample, label: string, unit: Unit][] = [
  ['memory', 'Resident memory', 'MB'],
  ['heap', 'JavaScript heap', 'MB'],
  ['sockets', 'Sockets', 'count'],
  ['database', 'Database size', 'MB'],
];

/** Five real controllers crash every few seconds, five run well, and viewers come and go. */
export const soak: OwnMeasure = {
  id: 'soak',
  onRequest: true,
  async run(): Promise<Row[]> {
    const minutes = Number(process.env[SOAK_MINUTES_VARIABLE] ?? DEFAULT_MINUTES);
    const crashingOptions = { maxBackoff: '1s', cacheSyncTimeout: '5s', leaderElection: false };
    const cluster = await startBenchCluster({ controllers: 10, crashing: 5, crashingOptions });
    const dataDir = mkdtempSync(join(tmpdir(), 'whyz-soak-'));
    const whyz = await startWhyz(['--kubeconfig', cluster.kubeconfig, '--data-dir', dataDir]);
    const keys = cluster.crashing.map(({ namespace, name }) => `${namespace}/Deployment/${name}`);
    const samples = await sampleFor(minutes, whyz, dataDir, keys);
    const { source, controllers } = await whyz.report();
    const unsaved = source.blindSpots.find(({ resource }) => resource === 'history');
    if (unsaved) throw new Error(unsaved.problem);
    const loops = controllers.filter(({ key }) => keys.includes(key));
    const isLooping = ({ crashes }: (typeof loops)[number]): boolean =>
      crashes.some(({ at }) => at > Date.now() - 60_000);
    if (loops.filter(isLooping).length < keys.length)
      throw new Error('In the last minute, whyz did not see every loop crash.');
    const restarts = loops.reduce((sum, entry) => sum + entry.restarts, 0);
    return [
      { label: `Crashes in ${minutes} minutes`, measured: { value: restarts, unit: 'count' } },
      ...QUANTITIES.map(([name, label, unit]) =>
        rowOf(
          label,
          unit,
          samples.map((sample) => sample[name]),
        ),
      ),
    ];
  },
};

async function sampleFor(
  minutes: number,
  whyz: RunningWhyz,
  dataDir: string,
  keys: string[],
): Promise<Sample[]> {
  const staying = await joinStream(whyz.url, { open: keys[0], patches: true });
  const samples: Sample[] = [];
  for (const endsAt = Date.now() + minutes * 60_000; Date.now() < endsAt;) {
    const passing = await joinStream(whyz.url, { open: keys[samples.length % keys.length], patches: true });
    await sleep(SAMPLE_MS);
    const { residentMb: memory, sockets } = usageOf(whyz.pid);
    const heap = (await scrape(whyz.url))('nodejs_heap_size_used_bytes') / 1e6;
    samples.push({ memory, heap, sockets, database: folderBytes(dataDir) / 1e6 });
    passing.close();
    if (samples.length % 30 === 0)
      progress(QUANTITIES.map(([name]) => `${name} ${samples.at(-1)?.[name].toFixed(1)}`).join(', '));
  }
  if (staying.bytes() === 0) throw new Error('The viewer who stayed was sent nothing.');
  return samples;
}

function folderBytes(folder: string): number {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => statSync(join(folder, name)))
    .reduce((sum, file) => sum + (file.isFile() ? file.size : 0), 0);
}

function meansOf(values: number[], parts: number): number[] {
  return Array.from({ length: parts }, (_, part) => {
    const slice = values.slice((values.length * part) / parts, (values.length * (part + 1)) / parts);
    return slice.reduce((sum, value) => sum + value, 0) / slice.length;
  });
}

function rowOf(label: string, unit: Unit, values: number[]): Row {
  const [, middle = NaN, last = NaN] = meansOf(values, 3);
  return {
    label: `${label}, last third of the soak`,
    measured: { value: last, unit },
    peer: { name: 'the middle third', value: middle },
    target: { of: 'ratio', atMost: LEVEL },
    details: { meanOfEachFifteenth: meansOf(values, 15), peak: Math.max(...values) },
  };
}
