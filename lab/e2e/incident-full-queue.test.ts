import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connectLab } from '../cluster/lab';
import { daemonFleet, fullQueue, type FullQueueOptions } from '../scenarios/incidents/full-queue';
import { firstCrashAt, keepSightings, warns, type Sightings } from './sightings';
import { entryWhen } from './watching';
import { startWhyz, type RunningWhyz } from './whyz';

const BLOCKED_AT = /daemons\..*queueExisting \(tracker\.go:\d+\)$/;

const lab = connectLab();
const fleet = daemonFleet('fq-hosts');
const smallFleet = daemonFleet('fq-racks', 33);
const usual = (namespace: string, options: FullQueueOptions) => fullQueue({ namespace, fleet, ...options });
const other = (namespace: string, options: FullQueueOptions) =>
  fullQueue({
    namespace,
    name: 'disk-manager',
    kind: 'Backup',
    capacity: 32,
    fleet: smallFleet,
    gaugePrefix: 'disk_inbox',
    logFormat: 'logrus',
    ...options,
  });

const configured = other('fq-gauges-2', { annotated: false });
const gauges = [
  { queue: 'daemon_queue', limit: 100, scenario: usual('fq-gauges', {}) },
  { queue: 'disk_inbox', limit: 32, scenario: configured },
];
// whyz takes one dump of a run, so even on a busy machine the queue must be full by then.
const pprof = [
  usual('fq-pprof', { visibility: 'pprof', fillSeconds: 2 }),
  other('fq-pprof-2', { visibility: 'pprof', fillSeconds: 2, logFormat: 'zap-json' }),
];
const silent = [
  usual('fq-none', { visibility: 'none' }),
  other('fq-none-2', { visibility: 'none', logFormat: 'klog' }),
];
const ready = [
  { subject: /daemon_queue/, scenario: usual('fq-ready', { visibility: 'ready' }) },
  {
    subject: BLOCKED_AT,
    scenario: other('fq-ready-2', { visibility: 'ready', readyWith: 'pprof', logFormat: 'slog' }),
  },
];
const fixed = [
  usual('fq-fixed', { fixed: true }),
  other('fq-fixed-pprof', { fixed: true, visibility: 'pprof' }),
  usual('fq-fixed-none', { fixed: true, visibility: 'none' }),
  other('fq-fixed-ready', { fixed: true, visibility: 'ready' }),
];
const all = [...[...gauges, ...ready].map(({ scenario }) => scenario), ...pprof, ...silent, ...fixed];

let whyz: RunningWhyz;
let sightings: Sightings;

beforeAll(async () => {
  await Promise.all([fleet.install(lab), smallFleet.install(lab)]);
  const config = join(lab.dir, 'full-queue.json');
  const settings = { 'whyz/queue-gauges': 'disk_inbox_length/disk_inbox_capacity' };
  const workloads = [{ namespace: configured.namespace, name: configured.name, settings }];
  writeFileSync(config, JSON.stringify({ workloads }));
  whyz = await startWhyz([
    `--config=${config}`,
    '--kubeconfig',
    lab.kubeconfig,
    ...all.map(({ namespace }) => `--namespace=${namespace}`),
  ]);
  sightings = keepSightings(whyz);
  await Promise.all(all.map((scenario) => scenario.install(lab)));
});

afterAll(async () => {
  await sightings.stop();
  await whyz.stop();
  await Promise.all([...all, fleet, smallFleet].map((installed) => installed.remove(lab)));
});

test.concurrent.each(fixed)('$namespace never has a finding', async (scenario) => {
  await sightings.first(scenario, ({ verdict }) => verdict === 'healthy');
  // Past the moment at which the broken forms are killed.
  await sleep(15_000);
  expect(sightings.findings(scenario)).toEqual([]);
  expect(await entryWhen(whyz, scenario, () => true)).toMatchObject({ verdict: 'healthy', restarts: 0 });
});

test.concurrent.each(gauges)('gauges show $queue filling, then full', async ({ queue, limit, scenario }) => {
  const crashedAt = await firstCrashAt(sightings, scenario, 'queue-full');
  const warned = await sightings.first(scenario, warns('queue-near-limit'));
  const full = await sightings.first(scenario, ({ cause }) => cause?.id === 'queue-full');
  const lead = ({ at }: { at: number }) => `${((crashedAt - at) / 1000).toFixed(1)} s`;
  console.log(`${scenario.namespace}: warned ${lead(warned)} and full ${lead(full)} before the crash`);
  expect(warned.at).toBeLessThan(Math.min(full.at, crashedAt));
  expect(full.entry.queues[0]).toMatchObject({ depth: { value: limit }, limit: { value: { items: limit } } });

  const { entry } = await sightings.first(scenario, ({ examined }) => examined > 0);
  expect(entry.cause).toMatchObject({ id: 'queue-full', container: 'manager' });
  expect(entry.cause?.subject).toContain(queue);
});

test.concurrent.each(pprof)(
  'a stack taken before the kill names the send in $namespace',
  async (scenario) => {
    const { entry } = await sightings.first(scenario, ({ examined }) => examined > 0);
    expect(entry.cause).toMatchObject({ id: 'queue-full', confidence: 'likely', container: 'manager' });
    expect(entry.cause?.subject).toMatch(BLOCKED_AT);
    const stack = (await whyz.detail(entry.key))?.focus?.stack;
    expect(stack?.frames.find(({ application }) => application)?.function).toContain('queueExisting');
  },
);

test.concurrent.each(silent)('with nothing to read, $namespace is a hang and no queue', async (scenario) => {
  const { entry } = await sightings.first(scenario, ({ examined }) => examined > 0);
  expect(entry.cause).toMatchObject({ id: 'startup-hang', container: 'manager' });
  expect(JSON.stringify(entry.cause?.nextSteps)).toMatch(/pprof|QUIT/);
  expect(sightings.findings(scenario).filter((finding) => finding.startsWith('queue-'))).toEqual([]);
});

test.concurrent.each(ready)('a block in a reconcile fails $scenario.namespace while Ready', async (form) => {
  const { entry } = await sightings.first(form.scenario, ({ cause }) => cause?.id === 'queue-full');
  expect(entry).toMatchObject({ verdict: 'failing', ready: 1, restarts: 0, cause: { container: 'manager' } });
  expect(entry.cause?.subject).toMatch(form.subject);
});
