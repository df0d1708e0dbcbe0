import { afterAll, beforeAll } from 'vitest';
import type { Lab } from '../cluster/lab';
import type { Scenario } from '../scenarios';
import { startWhyz, type RunningWhyz } from './whyz';

/** Runs one whyz over the scenarios' namespaces for a test file, and removes the scenarios afterwards. */
export function whyzOver(lab: Lab, scenarios: Scenario[]): () => RunningWhyz {
  let whyz: RunningWhyz;
  beforeAll(async () => {
    const namespaces = scenarios.map(({ namespace }) => `--namespace=${namespace}`);
    whyz = await startWhyz(['--kubeconfig', lab.kubeconfig, ...namespaces]);
  });
  afterAll(async () => {
    await whyz.stop();
    await Promise.all(scenarios.map((scenario) => scenario.remove(lab)));
  });
  return () => whyz;
}
