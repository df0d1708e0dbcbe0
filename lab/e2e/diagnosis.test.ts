import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { controllerKey } from '../../lib/observations/key';
import type { ControllerDetail } from '../../lib/view/detail';
import type { Report } from '../../server/feed/report';
import { connectLab } from '../cluster/lab';
import { until } from '../cluster/wait';
import * as scenarios from '../scenarios';
import { entryWhen, explainSaved } from './watching';
import { runWhyz, startWhyz, type RunningWhyz } from './whyz';

const lab = connectLab();
const quick = { leaderElection: false, cacheSyncTimeout: '6s', maxBackoff: '10s' };

const crashing = [
  {
    id: 'rbac-denied',
    subject: 'secrets',
    scenario: scenarios.missingPermission({ namespace: 'dx-rbac', ...quick }),
  },
  { id: 'crd-missing', subject: 'Backup', scenario: scenarios.missingCrd({ namespace: 'dx-crd', ...quick }) },
  { id: 'panic', subject: '.go:', scenario: scenarios.panicking({ namespace: 'dx-panic', ...quick }) },
  { id: 'oom-killed', subject: 'manager', scenario: scenarios.oomKilled({ namespace: 'dx-oom', ...quick }) },
  {
    id: 'probe-killed',
    subject: 'liveness',
    scenario: scenarios.probeKilled({ namespace: 'dx-probe', ...quick }),
  },
];
const check = scenarios.failingCheck({ namespace: 'dx-check' });
const sound = scenarios.soundController({ namespace: 'dx-sound' });
const backlog = scenarios.longBacklog({ namespace: 'dx-backlog', items: 150, queueLimit: 150 });
const web = scenarios.webApplication({ namespace: 'dx-web' });
const manager = scenarios.kubeControllerManager({ namespace: 'dx-system' });
const scheduler = scenarios.kubeScheduler({ namespace: 'dx-system' });
const dns = scenarios.coreDns({ namespace: 'dx-system' });
const all = [
  ...crashing.map(({ scenario }) => scenario),
  check,
  sound,
  web,
  manager,
  scheduler,
  dns,
  backlog,
];
const flags = [
  '--kubeconfig',
  lab.kubeconfig,
  ...new Set(all.map(({ namespace }) => `--namespace=${namespace}`)),
];

let whyz: RunningWhyz;

beforeAll(async () => {
  whyz = await startWhyz(flags);
  for (const scenario of all) await scenario.install(lab);
});

afterAll(async () => {
  await whyz.stop();
  await Promise.all(all.map((scenario) => scenario.remove(lab)));
});

/** Logs, probes, metrics and leases arrive apart, so a verdict may come before the rest of its page. */
function expectOfPage(key: string, check: (detail: ControllerDetail | null) => void) {
  return vi.waitFor(async () => check(await whyz.detail(key)), { timeout: 60_000, interval: 250 });
}

describe('watching from the start', () => {
  test('a backlog near its declared limit is at risk, and has a drain time', async () => {
    const entry = await entryWhen(
      whyz,
      backlog,
      ({ queues, verdict }) => verdict === 'at-risk' && Boolean(queues[0]?.drainSeconds.value),
    );
    expect(entry.warnings).toMatchObject([{ id: 'queue-near-limit', subject: 'shipment' }]);
    expect(entry.queues[0]).toMatchObject({
      limit: { value: { items: 150, kind: 'hard' } },
      workers: { value: { total: 2 } },
    });
  });

  test.each(crashing)('$id', async ({ id, subject, scenario }) => {
    const { cause, verdict, crashes } = await entryWhen(whyz, scenario, (entry) => entry.examined >= 2);
    expect([verdict, cause?.id]).toEqual(['failing', id]);
    expect(cause?.subject).toContain(subject);
    expect(new Set(crashes.map((crash) => crash.cause))).toEqual(new Set([id]));
  });

  test('a failing check is named with its reason', async () => {
    const { cause, failingChecks } = await entryWhen(whyz, check, ({ verdict }) => verdict === 'failing');
    expect(cause).toMatchObject({ id: 'check-failing', subject: 'routing-table' });
    expect(failingChecks[0]?.reason).toContain('edge-routes');
  });

  test('a sound controller has a leader, a standby and no warning', async () => {
    const entry = await entryWhen(whyz, sound, ({ verdict, ready }) => verdict === 'healthy' && ready === 2);
    expect(entry).toMatchObject({ judgedByReadiness: false, warnings: [], sync: { value: { pending: [] } } });
    await expectOfPage(entry.key, (detail) => {
      expect(detail?.pods.map(({ role }) => role).sort()).toEqual(['leader', 'standby']);
    });
  });

  test('kube-controller-manager: its loops synced, and it leads', async () => {
    const entry = await entryWhen(whyz, manager, ({ verdict }) => verdict === 'healthy');
    await expectOfPage(entry.key, (detail) => {
      expect(detail?.focus?.sync.value?.lanes).toContainEqual(
        expect.objectContaining({ loop: 'TTL after finished', state: 'synced' }),
      );
      expect(detail?.pods).toMatchObject([{ role: 'leader' }]);
      expect(detail?.focus?.queues).toMatchObject({
        basis: 'unknown',
        remedy: { text: expect.stringContaining('--metrics-account') },
      });
    });
  });

  test('kube-scheduler: its own /readyz checks pass, and it leads', async () => {
    const entry = await entryWhen(whyz, scheduler, ({ verdict }) => verdict === 'healthy');
    await expectOfPage(entry.key, (detail) => {
      expect(detail?.focus?.checks.value?.map(({ name }) => name)).toContain('sched-handler-sync');
      expect(detail?.pods).toMatchObject([{ role: 'leader' }]);
    });
  });

  test('coredns, which logs nothing about sync, is judged by readiness', async () => {
    const entry = await entryWhen(whyz, dns, ({ verdict }) => verdict === 'healthy');
    expect(entry).toMatchObject({ judgedByReadiness: true, sync: { basis: 'unknown' } });
    await expectOfPage(entry.key, (detail) =>
      expect(detail?.focus?.checks.value?.[0]?.spans.at(-1)?.state).toBe('passing'),
    );
  });

  test('whyz check finds no risk in a sound controller', async () => {
    const { stdout } = await runWhyz(['check', '--json', ...flags]);
    const { controllers } = JSON.parse(stdout) as Report;
    const risks = [sound, backlog, manager, scheduler, dns].map(
      (scenario) => controllers.find(({ key }) => key === controllerKey(scenario))?.risks,
    );
    expect(risks).toEqual([[], [], [], [], []]);
  });

  test('a web application is not listed', async () => {
    const keys = (await whyz.controllers()).map(({ key }) => key);
    expect(keys.sort()).toEqual(
      all
        .filter((scenario) => scenario !== web)
        .map(controllerKey)
        .sort(),
    );
  });
});

describe('joining after the crashes', () => {
  test('whyz status gives the same causes from a laptop, and counts only what it examined', async () => {
    for (const { scenario } of crashing) await entryWhen(whyz, scenario, ({ restarts }) => restarts >= 3);
    const { code, stdout } = await runWhyz(['status', '--json', ...flags], { wrap: lab.laptopCommand });
    const { controllers } = JSON.parse(stdout) as Report;
    const entryOf = (scenario: scenarios.Scenario) =>
      controllers.find(({ key }) => key === controllerKey(scenario));

    expect(code).toBe(1);
    for (const { id, subject, scenario } of crashing) {
      const entry = entryOf(scenario);
      expect(entry?.cause).toMatchObject({ id, subject: expect.stringContaining(subject) });
      expect(entry?.restarts).toBeGreaterThanOrEqual(3);
      // The kubelet keeps one earlier run, and more may end during the initial list.
      expect(entry?.examined).toBeGreaterThanOrEqual(1);
      expect(entry?.examined).toBeLessThan(entry?.restarts ?? 0);
    }
    expect(entryOf(check)?.cause?.id).toBe('check-failing');
    expect([sound, manager, scheduler, dns].map((scenario) => entryOf(scenario)?.verdict)).toEqual(
      Array(4).fill('healthy'),
    );
  });

  test('as text, it prints each failing controller before the summary', async () => {
    const { stdout } = await runWhyz(['status', ...flags]);
    const [early] = stdout.split(/^lab: \d+ failing/m);
    expect(early).not.toBe(stdout);
    for (const { scenario } of crashing) expect(early).toContain(`FAILING ${controllerKey(scenario)}\n`);
    expect(stdout.split(`FAILING ${controllerKey(check)}\n`)).toHaveLength(2);
  });

  test('whyz status KIND/NAME prints one answer, and exits 0 for a healthy one', async () => {
    const failing = await runWhyz(['status', `deploy/${check.name}`, ...flags]);
    expect([failing.code, failing.stdout]).toEqual([1, expect.stringContaining('Check routing-table fails')]);
    expect(failing.stdout).not.toContain(sound.name);
    expect((await runWhyz(['status', `deploy/${sound.name}`, ...flags])).code).toBe(0);
  });
});

describe('explaining what kubectl saved', () => {
  test.each(crashing)('agrees with the live pod: $id', async ({ id, scenario }) => {
    const { cause } = await entryWhen(
      whyz,
      scenario,
      (entry) => entry.cause?.id === id && entry.restarts >= 2,
    );
    const kubectl = (...args: string[]) => lab.kubectl(['-n', scenario.namespace, ...args]);
    const pod = cause!.pod!;
    const [described, objects, log] = await Promise.all([
      kubectl('describe', 'pod', pod),
      kubectl('get', 'pods,events', '-o', 'yaml'),
      until('the previous log', async () => {
        const text = await kubectl('logs', pod, '--previous', '--timestamps');
        return !text.startsWith('unable to retrieve') && text;
      }),
    ]);
    const same = { name: scenario.name, cause: { id, subject: cause!.subject } };
    expect(await explainSaved([described, log])).toMatchObject([same]);
    expect(await explainSaved([objects, log])).toMatchObject([same]);
    // Only the kubelet knows of a kill.
    if (!id.endsWith('-killed')) expect(await explainSaved([log])).toMatchObject([{ cause: same.cause }]);
  });

  test('blames no sound controller', async () => {
    for (const { namespace, name } of [sound, manager, scheduler, dns]) {
      const log = await lab.kubectl(['-n', namespace, 'logs', `deploy/${name}`]);
      const described = await lab.kubectl(['-n', namespace, 'describe', 'pods']);
      const causes = [...(await explainSaved([log])), ...(await explainSaved([described]))].map(
        ({ cause }) => cause,
      );
      expect(new Set(causes)).toEqual(new Set([null]));
    }
  });
});

test('the suggested command grants the permission, and the controller recovers', async () => {
  const scenario = crashing[0]!.scenario;
  const { cause } = await entryWhen(whyz, scenario, (entry) => entry.cause?.id === 'rbac-denied');
  for (const command of cause!.nextSteps[0]!.command!.split(' &&\n'))
    await lab.kubectl(command.split(' ').slice(1));
  expect(await entryWhen(whyz, scenario, ({ verdict }) => verdict === 'healthy')).toMatchObject({
    cause: null,
    judgedByReadiness: false,
  });
});
