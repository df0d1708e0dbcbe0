// The history is a generated one of format 1, of the cluster's own 40 controllers. One start upgrades it. Then
// starts on it take turns with starts on a new folder, and medians are compared. One more answers for the past.
// The database is on disk, but in the page cache. WHYZ_HISTORY_MB chooses another size.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { V1DeploymentList } from '@kubernetes/client-node';
import type { IncidentReport } from '../../../lib/view/incident';
import { loadCluster } from '../../../server/cluster/kubeconfig';
import { databasePath } from '../../../server/history/data-dir';
import { PROJECT_ROOT } from '../../cluster/tools';
import { until } from '../../cluster/wait';
import type { RunningWhyz } from '../../e2e/whyz';
import { run } from '../../sandbox/programs';
import { untilRightAnswer } from '../answers';
import { startBenchCluster, type BenchCluster } from '../cluster/start';
import { exportRows } from '../history/export';
import type { Generated } from '../history/generate';
import { incidentRows, INCIDENTS_PATH, pastDetailRow, pastListRows } from '../history/past';
import { CONTROLLERS, type Subject } from '../history/plan';
import { peakMbDuring, secondsSince, timedGet, whileServing, type Start } from '../history/serving';
import type { OwnMeasure, Row, Unit } from '../measure';
import { progress } from '../progress';
import { median } from '../statistics';

/** With the index that the upgrade adds, this is just under the size at which retention trims. */
const DEFAULT_MB = 1000;
/** Not in the sandbox's temporary folder, which is memory. */
const FOLDER = join(PROJECT_ROOT, '.cache/bench-history');
const ROUNDS = 3;
const UPGRADE_TIMEOUT_MS = 30 * 60_000;

/** A full history beside an empty one. */
export const history: OwnMeasure = {
  id: 'history',
  async run(): Promise<Row[]> {
    const cluster = await startBenchCluster({ controllers: CONTROLLERS });
    const clear = (): void => rmSync(FOLDER, { recursive: true, force: true });
    // A run that was killed leaves its folder.
    clear();
    mkdirSync(FOLDER, { recursive: true });
    try {
      return await measure(cluster, join(FOLDER, 'full'));
    } finally {
      clear();
    }
  },
};

async function measure(cluster: BenchCluster, full: string): Promise<Row[]> {
  const { plan, bytes, observations, runs } = await generate(cluster, full);
  const rows: Row[] = [];
  // A later failure discards the rows, and they take long to get again.
  const add = (...more: Row[]): void => {
    for (const { label, measured, peer } of more)
      progress(
        `${label}: ${measured.value.toFixed(1)} ${measured.unit}${peer ? `, against ${peer.value.toFixed(1)}` : ''}`,
      );
    rows.push(...more);
  };
  add({
    label: 'History of format 1',
    measured: { value: bytes / 1e6, unit: 'MB' },
    details: { observations, runs },
  });
  add(...(await whileServing(cluster.kubeconfig, full, upgradeRows)));
  add(...(await startRows(cluster, full)));
  await whileServing(cluster.kubeconfig, full, async (whyz) => {
    add(...(await pastListRows(whyz, plan)));
    add(await pastDetailRow(whyz, plan));
    add(...(await incidentRows(whyz, plan)));
    add(...(await exportRows(whyz, join(FOLDER, 'export.whyz'), runs)));
  });
  return rows;
}

/** In a process of its own, since this one must go on serving the lab. */
async function generate({ api, kubeconfig, sound }: BenchCluster, dataDir: string): Promise<Generated> {
  progress('Writing the history');
  const { items } = await api.get<V1DeploymentList>('/apis/apps/v1/deployments');
  const subjects = sound.map(({ namespace, name }): Subject => {
    const uid = items.find(({ metadata }) => metadata?.namespace === namespace)?.metadata?.uid;
    if (uid === undefined) throw new Error(`There is no Deployment in ${namespace}.`);
    return { namespace, name, uid };
  });
  const connection = loadCluster({ kubeconfig, env: process.env });
  if (!connection) throw new Error(`${kubeconfig} names no cluster.`);
  const megabytes = process.env.WHYZ_HISTORY_MB ?? String(DEFAULT_MB);
  const script = join(PROJECT_ROOT, 'lab/bench/history/generate.ts');
  const args = [megabytes, databasePath(dataDir, connection), JSON.stringify(subjects)];
  return JSON.parse(await run(process.execPath, ['--import', 'tsx', script, ...args])) as Generated;
}

async function upgradeRows(whyz: RunningWhyz, { startedAt, readySeconds }: Start): Promise<Row[]> {
  progress('Waiting for the upgrade');
  const isUpgraded = async (): Promise<boolean> =>
    !(await whyz.report()).source.blindSpots.some(({ id }) => id === 'history-upgrading');
  const isIndexed = async (): Promise<boolean> => {
    const { notes } = (await timedGet<IncidentReport>(whyz, INCIDENTS_PATH)).body;
    if (notes.length > 0) throw new Error(notes.join(' '));
    return true;
  };
  const secondsUntil = async (what: string, probe: () => Promise<boolean>): Promise<number> => {
    await until(what, probe, UPGRADE_TIMEOUT_MS);
    return secondsSince(startedAt);
  };
  const upgrading = secondsUntil('the upgrade', isUpgraded);
  const indexing = upgrading.then(() => secondsUntil('all incidents', isIndexed));
  const [upgraded, indexed, peakMb] = await Promise.all([upgrading, indexing, peakMbDuring(whyz, indexing)]);
  return [
    { label: 'First start, until ready', measured: { value: readySeconds, unit: 's' } },
    { label: 'First start, until upgraded', measured: { value: upgraded, unit: 's' } },
    { label: 'First start, until all incidents are listed', measured: { value: indexed, unit: 's' } },
    { label: 'First start, peak memory', measured: { value: peakMb, unit: 'MB' } },
  ];
}

async function startRows(cluster: BenchCluster, full: string): Promise<Row[]> {
  const startOn = (dataDir: string): Promise<Start> =>
    whileServing(cluster.kubeconfig, dataDir, async (whyz, start) => {
      await untilRightAnswer(whyz, cluster);
      // A whyz that has given up on its history starts as fast as one with none.
      const unsaved = (await whyz.report()).source.blindSpots.find(({ resource }) => resource === 'history');
      if (unsaved) throw new Error(unsaved.problem);
      return start;
    });
  const rounds: Record<'full' | 'empty', Start>[] = [];
  while (rounds.length < ROUNDS)
    rounds.push({ full: await startOn(full), empty: await startOn(mkdtempSync(join(FOLDER, 'empty-'))) });

  const rowOf = (label: string, figure: keyof Start, unit: Unit, atMost: number): Row => {
    const details = {
      full: rounds.map((round) => round.full[figure]),
      empty: rounds.map((round) => round.empty[figure]),
    };
    return {
      label,
      measured: { value: median(details.full), unit },
      peer: { name: 'an empty history', value: median(details.empty) },
      target: { of: 'ratio', atMost },
      details,
    };
  };
  return [
    rowOf('Time until ready', 'readySeconds', 's', 1.5),
    rowOf('Peak memory until ready', 'peakMb', 'MB', 1.25),
  ];
}
