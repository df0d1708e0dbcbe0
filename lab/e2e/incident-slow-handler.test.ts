import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { controllerKey } from '../../lib/observations/key';
import type { ControllerDetail } from '../../lib/view/detail';
import { connectLab } from '../cluster/lab';
import { until } from '../cluster/wait';
import { longBacklog, soundController, type Scenario } from '../scenarios';
import { slowHandler, type SlowHandlerOptions } from '../scenarios/incidents/slow-handler';
import { firstCrashAt, keepSightings, warns, type Sightings } from './sightings';
import { entryWhen } from './watching';
import { startWhyz, type RunningWhyz } from './whyz';

const lab = connectLab();
const small = { resources: 200, watchedObjects: 60 };
const variant: SlowHandlerOptions = {
  name: 'broker-manager',
  kind: 'Topic',
  watched: 'Secret',
  resources: 300,
  watchedObjects: 120,
  timeoutSeconds: 18,
  logFormat: 'klog',
};

const broken = [
  {
    watched: 'ConfigMap',
    kind: 'SearchIndex',
    least: 1000,
    scenario: slowHandler({ namespace: 'sh-broken' }),
  },
  {
    watched: 'Secret',
    kind: 'Topic',
    least: 300,
    scenario: slowHandler({ namespace: 'sh-other', ...variant }),
  },
];
const fixed = [
  slowHandler({ namespace: 'sh-fixed', fixed: true }),
  slowHandler({ namespace: 'sh-other-fixed', ...variant, fixed: true }),
];
const justInTime = slowHandler({ namespace: 'sh-close', ...small, justInTime: true, logFormat: 'slog' });
const slowList = slowHandler({
  namespace: 'sh-list',
  ...small,
  kind: 'Report',
  slowList: true,
  logFormat: 'zap-console',
});
const idle = soundController({ namespace: 'sh-idle', resyncPeriod: undefined });
const backlog = longBacklog({ namespace: 'sh-backlog', items: 300, queueLimit: null, workTime: '200ms' });
const rolling = [...broken.map(({ scenario }) => scenario), ...fixed, justInTime, slowList];
const all = [...rolling, idle, backlog];

let whyz: RunningWhyz;
let sightings: Sightings;

beforeAll(async () => {
  whyz = await startWhyz([
    '--kubeconfig',
    lab.kubeconfig,
    ...all.map(({ namespace }) => `--namespace=${namespace}`),
  ]);
  sightings = keepSightings(whyz);
  await Promise.all(all.map((scenario) => scenario.install(lab)));
  await Promise.all(
    rolling.map(async (scenario) => {
      await entryWhen(whyz, scenario, ({ verdict, ready }) => verdict === 'healthy' && ready === 2);
      await scenario.rollOut(lab);
    }),
  );
});

afterAll(async () => {
  await sightings.stop();
  await whyz.stop();
  await Promise.all(all.map((scenario) => scenario.remove(lab)));
});

function detailWhen(scenario: Scenario, isWanted: (detail: ControllerDetail) => boolean) {
  return until(`the page of ${scenario.namespace} to match ${isWanted.toString()}`, async () => {
    const detail = await whyz.detail(controllerKey(scenario));
    return detail && isWanted(detail) && detail;
  });
}

/** The answer sharpens as the last lines arrive, so it is read once the next run has begun. */
async function causeOfFirstCrash(scenario: Scenario) {
  const { attempts } = await detailWhen(
    scenario,
    (detail) => detail.attempts.some(({ restart }) => restart > 0) && detail.examined > 0,
  );
  return attempts.find(({ state }) => state === 'crashed')?.cause;
}

const newLeaderWorks = ({ handovers, pods }: ControllerDetail) =>
  handovers.at(-1)?.outcome === 'working' && pods.filter(({ gone }) => gone).length === 2;

test.concurrent.each(broken)('a slow $watched handler is named, with the counts', async (form) => {
  const { scenario, watched, kind, least } = form;
  const cause = await causeOfFirstCrash(scenario);
  expect(cause).toMatchObject({ id: 'cache-sync-timeout', subject: watched });
  expect(cause?.summary).toContain('handler');

  await sightings.first(scenario, warns('no-leader'));
  const { focus } = await detailWhen(scenario, ({ handovers }) =>
    handovers.some(({ outcome }) => outcome === 'crashed'),
  );
  const informer = focus?.sync.value?.lanes.find(({ source }) => source.includes(kind));
  expect(informer?.objects?.value).toBeGreaterThanOrEqual(least);
});

test.concurrent.each(broken)(
  'warnings precede the first crash of the $watched handler',
  async ({ scenario }) => {
    const crashedAt = await firstCrashAt(sightings, scenario, 'cache-sync-timeout');
    for (const id of ['no-leader', 'ready-before-synced', 'near-deadline']) {
      const { at } = await sightings.first(scenario, warns(id));
      console.log(
        `${scenario.namespace}: ${id} came ${((crashedAt - at) / 1000).toFixed(1)} s before the crash`,
      );
      expect(at).toBeLessThan(crashedAt);
    }
  },
);

test.concurrent('a slow list is not blamed on a handler', async () => {
  const cause = await causeOfFirstCrash(slowList);
  expect(cause).toMatchObject({ id: 'cache-sync-timeout', subject: 'Report' });
  expect(cause?.summary).toContain('list');
});

test.concurrent('a start that only just makes it keeps a warning', async () => {
  await detailWhen(justInTime, newLeaderWorks);
  const entry = await entryWhen(whyz, justInTime, ({ verdict }) => verdict === 'at-risk', 20_000);
  expect(entry).toMatchObject({ cause: null, restarts: 0 });
  expect(entry.warnings.map(({ id }) => id)).toContain('near-deadline');
});

test.concurrent.each(fixed)(
  '$namespace rolls from cold to warm standbys with no finding',
  async (scenario) => {
    await detailWhen(scenario, newLeaderWorks);
    // Long enough for a warm standby's unread queue, or its timeout, to be mistaken for a fault.
    await sleep(20_000);
    const detail = await detailWhen(scenario, ({ ready }) => ready === 2);
    expect(sightings.findings(scenario)).toEqual([]);
    expect(detail).toMatchObject({ verdict: 'healthy', restarts: 0, judgedByReadiness: false });
    const roles = detail.pods.filter(({ gone }) => !gone).map(({ role }) => role);
    expect(roles.sort()).toEqual(['leader', 'standby']);
    expect(detail.focus?.checks.value?.map(({ name }) => name)).toContain('warm-up');
  },
);

test.concurrent('an idle controller, and a backlog that drains, raise nothing', async () => {
  await sightings.first(backlog, ({ queues }) => (queues[0]?.depth.value ?? 0) > 100);
  await entryWhen(whyz, backlog, ({ queues }) => queues[0]?.depth.value === 0);
  for (const scenario of [idle, backlog]) {
    await entryWhen(whyz, scenario, ({ verdict }) => verdict === 'healthy', 20_000);
    expect(sightings.findings(scenario)).toEqual([]);
  }
});

test('the old pods that a rollout stops are not counted as crashes', async () => {
  for (const scenario of rolling) {
    const { attempts } = await detailWhen(
      scenario,
      ({ pods }) => pods.filter(({ gone }) => gone).length === 2,
    );
    const stopped = attempts.filter(({ exit }) => exit?.code === 0);
    expect(stopped.map(({ state }) => state)).toEqual(['stopped', 'stopped']);
  }
});
