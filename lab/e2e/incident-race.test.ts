import { describe, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { controllerKey } from '../../lib/observations/key';
import type { ServerMessage } from '../../lib/stream/messages';
import type { AttemptDetail } from '../../lib/view/detail';
import { connectLab } from '../cluster/lab';
import { until } from '../cluster/wait';
import { startupRace, type StartupRace } from '../scenarios/incidents/startup-race';
import { findingsUntilHealthy } from './sightings';
import { entryWhen } from './watching';
import { whyzOver } from './whyz-over';

const PLACE = /^policy\.\(\*Agent\)\.routerKey \(agent\.go:\d+\)$/;

const lab = connectLab();
const broken = [
  { form: 'default', scenario: startupRace({ namespace: 'race-default' }) },
  {
    form: 'variant',
    scenario: startupRace({
      namespace: 'race-variant',
      name: 'firewall',
      logFormat: 'zap-json',
      nodes: 3,
      coldNodes: 1,
    }),
  },
];
const fixed = startupRace({ namespace: 'race-fixed', fixed: true, nodes: 3 });
const whyz = whyzOver(lab, [...broken.map(({ scenario }) => scenario), fixed]);

/** Opens one attempt as the dashboard does. */
function attemptOf(scenario: StartupRace, attempt: string): Promise<AttemptDetail | null> {
  const socket = new WebSocket(`${whyz().url.replace('http', 'ws')}/api/stream`);
  return new Promise<AttemptDetail | null>((resolve, reject) => {
    socket.onerror = () => reject(new Error('The stream failed.'));
    socket.onopen = () =>
      socket.send(JSON.stringify({ type: 'open', key: controllerKey(scenario), attempt }));
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(String(data)) as ServerMessage;
      if (message.type === 'detail') resolve(message.detail?.focus ?? null);
    };
  }).finally(() => socket.close());
}

describe.concurrent('an agent whose events race its address allocation', () => {
  test.each(broken)('$form: the panics are grouped, and outlast their pod', async ({ scenario }) => {
    const [pods, deaths] = [scenario.nodes.length, scenario.coldNodes.length];
    await scenario.install(lab);
    const entry = await entryWhen(
      whyz(),
      scenario,
      // A panic counts as examined from its first line, and joins the group once its stack has arrived.
      ({ ready, examined, verdict, warnings }) =>
        ready === pods && examined === deaths && verdict === 'at-risk' && warnings[0]?.attempts === deaths,
      60_000,
    );
    expect(entry).toMatchObject({
      cause: null,
      restarts: deaths,
      warnings: [{ id: 'startup-race', subject: expect.stringMatching(PLACE) }],
    });
    expect(entry.warnings[0]?.summary).toContain(`${deaths} of ${pods + deaths} starts`);

    const crashed =
      (await whyz().detail(entry.key))?.attempts.filter(({ state }) => state === 'crashed') ?? [];
    expect(crashed.map(({ cause }) => cause)).toMatchObject(
      Array(deaths).fill({ id: 'panic', subject: entry.warnings[0]?.subject }),
    );

    const { id = '', pod = '' } = crashed[0] ?? {};
    await lab.kubectl(['delete', 'pod', '-n', scenario.namespace, pod]);
    await until('the pod to be gone', async () =>
      (await whyz().detail(entry.key))?.pods.some(({ name, gone }) => name === pod && gone),
    );
    const attempt = await attemptOf(scenario, id);
    expect(attempt?.id).toBe(id);
    expect(attempt?.cause?.summary).toContain('index out of range');
    expect(attempt?.stack?.frames.slice(0, 2)).toMatchObject([
      { function: expect.stringContaining('bigEndian.Uint32'), application: false },
      { function: expect.stringContaining('routerKey'), application: true },
    ]);
    expect(attempt?.stack?.createdBy?.function).toContain('eventQueue');
  });

  test('allocating first survives the same cold nodes', async () => {
    expect(await findingsUntilHealthy(whyz(), fixed, fixed.install(lab))).toEqual([]);
    const logs = await lab.kubectl([
      'logs',
      '-n',
      fixed.namespace,
      '-l',
      `app.kubernetes.io/name=${fixed.name}`,
    ]);
    expect(logs.match(/No saved router address/g)).toHaveLength(fixed.coldNodes.length);
    expect(logs.match(/Imported policy/g)).toHaveLength(fixed.nodes.length);
  });
});
