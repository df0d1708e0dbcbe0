import { afterAll, beforeAll } from 'vitest';
import { controllerKey } from '../../lib/observations/facts';
import type { ControllerEntry } from '../../lib/view/entry';
import type { Lab } from '../cluster/lab';
import { until } from '../cluster/wait';
import type { Scenario } from '../scenarios';
import { startWhyz, type RunningWhyz } from './whyz';

const TIMEOUT_MS = 120_000;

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

/**
 * Polls a workload while `activity` runs, and then until it has been healthy for `holdMs`.
 * Returns every cause and warning that whyz showed at any time.
 */
export async function findingsUntilHealthy(
  whyz: RunningWhyz,
  workload: Pick<Scenario, 'namespace' | 'kind' | 'name'>,
  activity: Promise<unknown>,
  holdMs: number = 8000,
): Promise<string[]> {
  const key = controllerKey(workload);
  const findings = new Set<string>();
  let over = false;
  let unsettledAt = Date.now();
  const probe = async (): Promise<boolean> => {
    const entry = (await whyz.controllers()).find((candidate) => candidate.key === key);
    for (const finding of entry ? findingsOf(entry) : []) findings.add(finding);
    if (!over || entry?.verdict !== 'healthy') unsettledAt = Date.now();
    if (findings.size > 0 || Date.now() - unsettledAt >= holdMs) return true;
    throw new Error(entry ? `it is ${entry.verdict}: ${entry.headline}` : 'it is not listed');
  };
  await Promise.all([
    activity.finally(() => (over = true)),
    until(`${key} to stay healthy`, probe, TIMEOUT_MS),
  ]);
  return [...findings];
}

function findingsOf({ cause, warnings }: ControllerEntry): string[] {
  return [...(cause ? [cause] : []), ...warnings].map(({ id, summary }) => `${id}: ${summary}`);
}
