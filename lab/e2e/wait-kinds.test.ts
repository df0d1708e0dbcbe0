import { afterAll, test } from 'vitest';
import type { WaitReport } from '../../server/cli/wait/wait-text';
import { connectLab } from '../cluster/lab';
import { revisable, type Revisable } from '../scenarios/revisable';
import { runWhyz } from './whyz';

const lab = connectLab();
// Other tests add nodes, on which a DaemonSet would land too.
const podSpec = { nodeSelector: { 'kubernetes.io/hostname': 'node-a' } };
const kinds = (['DaemonSet', 'StatefulSet'] as const).map((kind) =>
  revisable({ kind, namespace: `wait-${kind.toLowerCase()}`, podSpec }),
);

async function whyzWait({ kind, name, namespace }: Revisable) {
  const flags = ['--kubeconfig', lab.kubeconfig, '--timeout=90s', '--hold=2s', '--json'];
  const { code, stdout } = await runWhyz(['wait', `${kind}/${name}`, '-n', namespace, ...flags]);
  return { code, ...(JSON.parse(stdout) as WaitReport) };
}

afterAll(() => Promise.all(kinds.map((scenario) => scenario.remove(lab))));

test.concurrent.for(kinds)(
  'a $kind passes, and its next revision fails with the cause',
  async (scenario, { expect }) => {
    await scenario.install(lab);
    const sound = await whyzWait(scenario);
    expect(sound).toMatchObject({
      code: 0,
      outcome: { result: 'succeeded', judgedByReadiness: false },
    });

    await scenario.revise(lab, { extraArgs: ['--tenant-quota=acme=20'] });
    const broken = await whyzWait(scenario);
    expect(broken).toMatchObject({
      code: 1,
      controllers: [{ cause: { id: 'panic' } }],
      outcome: { result: 'failed' },
    });
    expect(broken.outcome.revision).not.toBe(sound.outcome.revision);
  },
);
