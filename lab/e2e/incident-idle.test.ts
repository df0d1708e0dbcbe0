import { describe, expect, test } from 'vitest';
import { controllerKey } from '../../lib/observations/key';
import { connectLab } from '../cluster/lab';
import { until } from '../cluster/wait';
import { idleTick, type IdleTick } from '../scenarios/incidents/idle-tick';
import { findingsUntilHealthy } from './sightings';
import { entryWhen } from './watching';
import { whyzOver } from './whyz-over';

const lab = connectLab();
const broken = [
  { form: 'default', periodMs: 10_000, scenario: idleTick({ namespace: 'idle-default' }) },
  {
    form: 'variant',
    periodMs: 13_000,
    scenario: idleTick({
      namespace: 'idle-variant',
      name: 'overlay-router',
      logFormat: 'zap-json',
      period: '13s',
      waiters: ['ledger', 'mailer'],
    }),
  },
];
const fixed = idleTick({ namespace: 'idle-fixed', fixed: true, waiters: ['ledger'] });
const whyz = whyzOver(lab, [...broken.map(({ scenario }) => scenario), fixed]);

async function installAndSettle(scenario: IdleTick): Promise<void> {
  await scenario.install(lab);
  const available = ['--for=condition=Available', '--timeout=100s', 'deployment', '--all'];
  await lab.kubectl(['wait', '-n', scenario.namespace, ...available]);
}

describe.concurrent('a network agent that is idle for a whole tick', () => {
  test.each(broken)('$form: it alone is blamed for the node and its pods', async ({ scenario, periodMs }) => {
    const bystander = await findingsUntilHealthy(
      whyz(),
      scenario.bystander,
      installAndSettle(scenario),
      2000,
    );
    expect(bystander).toEqual([]);

    const events = await lab.kubectl(['get', 'events', '-n', scenario.namespace]);
    expect(events).toMatch(/NetworkNotReady.*NetworkPluginNotReady/);
    expect(events).toMatch(/FailedMount.*not registered/);

    const entry = await entryWhen(whyz(), scenario, ({ warnings }) => warnings.length > 0, 20_000);
    expect(entry).toMatchObject({
      cause: null,
      restarts: 0,
      warnings: [{ id: 'idle-after-sync', subject: scenario.node }],
    });

    const focus = await until(
      'the pods that waited',
      async () => {
        const shown = (await whyz().detail(controllerKey(scenario)))?.focus;
        expect(shown?.waiters?.value).toMatchObject({ node: scenario.node, total: scenario.waiters.length });
        return shown;
      },
      20_000,
    );
    const owners = focus.waiters?.value?.pods.map(({ name }) => name.replace(/(-\w+){2}$/, ''));
    expect(owners?.sort()).toEqual(scenario.waiters.toSorted());
    const gap = focus.gaps.find(({ label }) => label.startsWith('Idle'));
    expect(Math.abs((gap?.to ?? 0) - (gap?.from ?? 0) - periodMs)).toBeLessThan(4000);
  });

  test('waiting for the cache first raises nothing', async () => {
    expect(await findingsUntilHealthy(whyz(), fixed, installAndSettle(fixed), 12_000)).toEqual([]);
  });
});
