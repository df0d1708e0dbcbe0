import { afterAll, beforeAll, expect, test } from 'vitest';
import { connectLab } from '../cluster/lab';
import { until } from '../cluster/wait';
import { soundController, type OperatorOptions } from '../scenarios';
import { entryWhen, explainSaved } from './watching';
import { startWhyz, type RunningWhyz } from './whyz';

const lab = connectLab();
const faults: [id: string, named: string, options: OperatorOptions][] = [
  ['image-pull', 'manifest unknown', { podAnnotations: { 'lab.whyz/pull-error': 'manifest unknown' } }],
  ['config-missing', 'absent-keys', { container: { envFrom: [{ secretRef: { name: 'absent-keys' } }] } }],
  ['unschedulable', 'Insufficient cpu', { container: { resources: { requests: { cpu: '4000' } } } }],
  ['exec-failed', 'no-such-program', { container: { command: ['/no-such-program'] } }],
  ['bad-config', 'no-such-flag', { extraArgs: ['--no-such-flag'] }],
  ['port-in-use', ':8081', { extraArgs: ['--metrics-bind-address=:8081'], leaderElection: false }],
];
const forms = faults.map(([id, named, options]) => ({
  id,
  named,
  scenario: soundController({ namespace: `po-${id}`, replicas: 1, maxBackoff: '10s', ...options }),
}));

let whyz: RunningWhyz;

beforeAll(async () => {
  whyz = await startWhyz(['--kubeconfig', lab.kubeconfig, ...forms.map(({ id }) => `--namespace=po-${id}`)]);
  await Promise.all(forms.map(({ scenario }) => scenario.install(lab)));
});

afterAll(async () => {
  await whyz.stop();
  await Promise.all(forms.map(({ scenario }) => scenario.remove(lab)));
});

test.concurrent.each(forms)(
  '$id is named live, and from what kubectl saves',
  async ({ id, named, scenario }) => {
    const { cause } = await entryWhen(
      whyz,
      scenario,
      (entry) => entry.cause?.id === id && entry.cause.summary.includes(named),
      60_000,
    );
    const kubectl = (...args: string[]) => lab.kubectl(['-n', scenario.namespace, ...args]);
    const hasLog = cause!.evidence.some(({ source }) => source === 'log');
    // In back-off, so that the description and the log are of the same run.
    if (hasLog) await entryWhen(whyz, scenario, ({ deadline }) => deadline?.id === 'back-off');
    const outputs = [await kubectl('describe', 'pod', cause!.pod!)];
    if (hasLog) {
      // Between two runs the kubelet may have no log to serve, or an empty one.
      const isWhole = (log: string) => log.includes(named) && log;
      outputs.push(await until('the log', () => kubectl('logs', cause!.pod!).then(isWhole)));
    }

    const controllers = await explainSaved(outputs);
    // Other tests add and remove nodes meanwhile, and with them the scheduler's further reasons.
    const subject = id === 'unschedulable' ? expect.stringContaining(named) : cause!.subject;
    expect(controllers).toMatchObject([{ name: scenario.name, cause: { id, subject } }]);
  },
);
