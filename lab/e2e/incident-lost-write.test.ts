import { describe, expect, test } from 'vitest';
import type { ControllerEntry } from '../../lib/view/entry';
import { connectLab } from '../cluster/lab';
import { until } from '../cluster/wait';
import { lostEvent, type LostEvent } from '../scenarios/incidents/lost-event';
import { findingsUntilHealthy } from './sightings';
import { entryWhen } from './watching';
import { whyzOver } from './whyz-over';

const lab = connectLab();
const late = lostEvent({ namespace: 'lost-default' });
const missing = lostEvent({
  namespace: 'lost-variant',
  name: 'disk-monitor',
  logFormat: 'zap-json',
  grantLater: false,
  apiDelay: '5s',
  retryPeriod: '2s',
});
const fixed = lostEvent({ namespace: 'lost-fixed', fixed: true });
const retried = lostEvent({ namespace: 'lost-retried', retriedOnly: true });
const whyz = whyzOver(lab, [late, missing, fixed, retried]);

const logOf = ({ namespace, name }: LostEvent) => lab.kubectl(['logs', '-n', namespace, `daemonset/${name}`]);

async function isReported({ node }: LostEvent): Promise<boolean> {
  const selector = `--field-selector=involvedObject.name=${node},reason=DeviceMissing`;
  return (await lab.kubectl(['get', 'events', '-n', 'default', selector, '-o', 'name'])).trim() !== '';
}

async function installAndReport(scenario: LostEvent): Promise<void> {
  await scenario.install(lab);
  await until('the event', () => isReported(scenario));
}

async function expectLost(scenario: LostEvent, words: string): Promise<void> {
  const says = ({ warnings }: ControllerEntry) => warnings.some(({ summary }) => summary.includes(words));
  expect(await entryWhen(whyz(), scenario, says, 60_000)).toMatchObject({
    verdict: 'at-risk',
    cause: null,
    ready: 1,
    restarts: 0,
    warnings: [{ id: 'lost-write', subject: 'events' }],
  });
  expect(await isReported(scenario)).toBe(false);
}

describe.concurrent('a detector that reports before it may', () => {
  test('a binding that came late is an ordering problem', async () => {
    await late.install(lab);
    expect(await logOf(late)).toMatch(/may retry.*connection refused[^]*will not retry.*forbidden/);
    await expectLost(late, 'granted since');
  });

  test('variant: a binding that never came is still missing, until it is added', async () => {
    await missing.install(lab);
    await expectLost(missing, 'still missing');
    await missing.repair(lab);
    await expectLost(missing, 'granted since');
  });

  test('waiting for the API server and the permission loses nothing', async () => {
    expect(await findingsUntilHealthy(whyz(), fixed, installAndReport(fixed))).toEqual([]);
    expect(await logOf(fixed)).toMatch(/Waiting for the API server[^]*Waiting for permission/);
  });

  test('a write that succeeds when retried raises nothing', async () => {
    expect(await findingsUntilHealthy(whyz(), retried, installAndReport(retried))).toEqual([]);
    expect(await logOf(retried)).toMatch(/may retry.*connection refused/);
  });
});
