import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Explained, Explanation } from '../../lib/explain/explanation';
import { controllerKey } from '../../lib/observations/key';
import type { ControllerEntry } from '../../lib/view/entry';
import { until } from '../cluster/wait';
import type { Scenario } from '../scenarios';
import { runWhyz, type RunningWhyz } from './whyz';

/** For a probe to throw, so that a timeout quotes what whyz said last. */
export function notYet(entry: Pick<ControllerEntry, 'verdict' | 'headline'> | null | undefined): Error {
  return new Error(entry ? `it is ${entry.verdict}: ${entry.headline}` : 'it is not listed');
}

/** Waits until whyz says this of the scenario. */
export function entryWhen(
  whyz: RunningWhyz,
  scenario: Scenario,
  isWanted: (entry: ControllerEntry) => boolean,
  timeoutMs: number = 120_000,
): Promise<ControllerEntry> {
  const key = controllerKey(scenario);
  const probe = async (): Promise<ControllerEntry> => {
    const entry = (await whyz.controllers()).find((candidate) => candidate.key === key);
    if (entry && isWanted(entry)) return entry;
    throw notYet(entry);
  };
  return until(`${key} to match ${isWanted.toString()}`, probe, timeoutMs);
}

/** What `whyz explain` makes of these texts, each saved as a file. */
export async function explainSaved(texts: string[]): Promise<Explained[]> {
  const folder = mkdtempSync(join(tmpdir(), 'saved-'));
  const files = texts.map((text, index) => {
    const file = join(folder, `${index}.txt`);
    writeFileSync(file, text);
    return file;
  });
  return (JSON.parse((await runWhyz(['explain', '--json', ...files])).stdout) as Explanation).controllers;
}
