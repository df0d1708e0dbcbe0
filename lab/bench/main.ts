// npm run bench: measures whyz beside its peers. docs/performance.md has the results, and each file
// in measures/ its method. MB are millions of bytes, and peak memory is the kernel's high-water mark of
// resident memory over a process and its children. "Painted" is the first task after the frame, in headless
// Chromium with no GPU. Clients share the machine with the control plane, so there is no network delay.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { prepareTools, PROJECT_ROOT } from '../cluster/tools';
import { messageOf } from '../sandbox/programs';
import { assertLabRequirements } from '../sandbox/requirements';
import { startSandbox } from '../sandbox/sandbox';
import { isSized, type Measure } from './measure';
import { MEASURES } from './measures';
import { SOAK_MINUTES_VARIABLE } from './measures/soak';
import { hardware, resultsOf, table, watchStolenTime, type Outcome } from './results';

/** Exit codes above this mean that a signal ended the sandbox. */
const SIGNALLED = 128;

function chosenMeasures(only: string[]): Measure[] {
  const ids = MEASURES.map(({ id }) => id);
  const unknown = only.find((id) => !ids.includes(id));
  if (unknown !== undefined)
    throw new Error(`There is no measure "${unknown}". Choose from: ${ids.join(', ')}.`);
  return MEASURES.filter(({ id, onRequest }) => (only.length > 0 ? only.includes(id) : !onRequest));
}

async function runInSandbox(measures: Measure[]): Promise<Outcome[]> {
  const ids = measures.map(({ id }) => id);
  const folder = mkdtempSync(join(tmpdir(), 'whyz-bench-'));
  const file = join(folder, 'outcomes.json');
  try {
    const script = join(PROJECT_ROOT, 'lab/bench/run-measures.ts');
    const code = await startSandbox([process.execPath, '--import', 'tsx', script, file, ...ids]).exited;
    if (code > SIGNALLED) throw new Error('The benchmark was stopped.');
    if (code !== 0)
      return ids.map((id) => ({ id, rows: [], errors: [`Its sandbox ended with code ${code}.`] }));
    return JSON.parse(readFileSync(file, 'utf8')) as Outcome[];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function main(): Promise<number> {
  const { values } = parseArgs({
    options: {
      json: { type: 'boolean' },
      only: { type: 'string', multiple: true },
      'soak-minutes': { type: 'string' },
    },
  });
  const measures = chosenMeasures(values.only ?? []);
  const minutes = values['soak-minutes'];
  if (minutes !== undefined) {
    if (!(Number(minutes) >= 1 && Number(minutes) < Infinity))
      throw new Error(`--soak-minutes takes a number from 1 up, not "${minutes}".`);
    process.env[SOAK_MINUTES_VARIABLE] = minutes;
  }
  await assertLabRequirements();
  await prepareTools();
  for (const measure of measures) await measure.prepare?.();

  const readStolenShare = watchStolenTime();
  const groups = [measures.filter(isSized), ...measures.filter((one) => !isSized(one)).map((one) => [one])];
  const unordered: Outcome[] = [];
  for (const group of groups) if (group.length > 0) unordered.push(...(await runInSandbox(group)));

  const outcomes = measures.flatMap(({ id }) => unordered.filter((outcome) => outcome.id === id));
  const results = resultsOf(outcomes);
  const failures = outcomes.flatMap(({ id, errors }) => errors.map((error) => ({ measure: id, error })));
  const stolenShare = readStolenShare();
  if (values.json)
    console.log(JSON.stringify({ hardware: hardware(), stolenShare, results, failures }, null, 2));
  else {
    console.log(`\n${table(results)}\n\n${hardware()}; ${Math.round(stolenShare * 100)}% of CPU time stolen`);
    for (const { measure, error } of failures) console.log(`${measure} could not be measured: ${error}`);
  }
  if (failures.length > 0) return 2;
  return results.some(({ met }) => met === false) ? 1 : 0;
}

process.exitCode = await main().catch((error: unknown) => {
  console.error(messageOf(error));
  return 2;
});
