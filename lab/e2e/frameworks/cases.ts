// Checks whyz against programs whose logs and metrics this project does not control. To add one, describe its
// states in lab/scenarios/frameworks, and pass them to `testCases` with the readings that you expect. An operator
// that needs a toolchain other than Go also gets an `Operator` in lab/operators.
import { expect as matchers, test, vi } from 'vitest';
import { controllerKey } from '../../../lib/observations/key';
import type { WaitReport } from '../../../server/cli/wait/wait-text';
import { connectLab } from '../../cluster/lab';
import type { State } from '../../scenarios/frameworks/state';
import { checkOf } from '../checking';
import { runWhyz } from '../whyz';
import { whyzOver } from '../whyz-over';

/** What a controller's entry must match. */
interface Reading {
  verdict: 'healthy' | 'at-risk' | 'failing';
  cause: unknown;
  warnings?: unknown;
  repeatingErrors?: unknown;
}

export interface Case {
  state: State;
  reads: Reading;
}

export const healthy: Reading = { verdict: 'healthy', cause: null, warnings: [], repeatingErrors: [] };

export function healthyExceptFor(name: string): Reading {
  const object: unknown = matchers.stringMatching(`(^|/)${name}$`);
  return { ...healthy, repeatingErrors: [{ object }] };
}

function finding(id: string, subject: RegExp): unknown {
  return matchers.objectContaining({ id, subject: matchers.stringMatching(subject) as unknown });
}

export function failing(id: string, subject: RegExp): Reading {
  return { verdict: 'failing', cause: finding(id, subject) };
}

export function degraded(part: RegExp): Reading {
  return { verdict: 'at-risk', cause: null, warnings: [finding('degraded', part)] };
}

const VERDICT_TIMEOUT_MS = 120_000;

/** Brings the states about side by side, and checks what `whyz serve`, `wait` and `check` make of each. */
export function testCases(cases: Case[]): void {
  const lab = connectLab();
  const kubeconfig = `--kubeconfig=${lab.kubeconfig}`;
  const states = cases.map(({ state }) => state);
  const whyz = whyzOver(lab, states);
  vi.setConfig({ maxConcurrency: cases.length });

  for (const { state, reads } of cases) {
    const { namespace, name, truth } = state;
    const key = controllerKey(state);
    const entry = async (): Promise<unknown> => (await whyz().controllers()).find((it) => it.key === key);
    const patiently = { timeout: VERDICT_TIMEOUT_MS, interval: 1000 };

    test.concurrent(`${namespace} is ${reads.verdict}: ${truth}`, async ({ expect }) => {
      await state.install(lab);
      await state.bringAbout(lab);
      await expect.poll(entry, patiently).toMatchObject(reads);

      // It is patient with most causes for longer than a test can be, so its report must show why it gave up.
      const passes = reads.verdict === 'healthy';
      const limits = ['--hold=5s', `--timeout=${passes ? '90s' : '15s'}`];
      const target = [`deploy/${name}`, `--namespace=${namespace}`, kubeconfig];
      const { code, stdout, stderr } = await runWhyz(['wait', ...target, ...limits, '--json']);
      expect(code, stderr).toBe(passes ? 0 : 1);
      expect((JSON.parse(stdout) as WaitReport).controllers).toMatchObject([reads]);
      expect(await entry()).toMatchObject(reads);
      if (passes) expect(await checkOf(lab.kubeconfig, state)).toMatchObject({ code: 0, risks: [] });
    });
  }
}
