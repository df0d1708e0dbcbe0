// Runs in a sandbox: either one measure of its own, or those that share the big cluster.
import { writeFileSync } from 'node:fs';
import { messageOf } from '../sandbox/programs';
import { SIZES } from './cluster/sizes';
import { startBenchCluster } from './cluster/start';
import { isSized, type Row } from './measure';
import { MEASURES } from './measures';
import { progress } from './progress';
import type { Outcome } from './results';

const [file = '', ...ids] = process.argv.slice(2);
const runs = MEASURES.filter(({ id }) => ids.includes(id)).map((measure) => {
  const outcome: Outcome = { id: measure.id, rows: [], errors: [] };
  return { measure, outcome };
});

async function record(outcome: Outcome, run: () => Promise<Row[]>): Promise<void> {
  progress(`Measuring ${outcome.id}`);
  try {
    outcome.rows.push(...(await run()));
  } catch (error) {
    console.error(error);
    outcome.errors.push(messageOf(error));
  }
}

for (const { measure, outcome } of runs) if (!isSized(measure)) await record(outcome, () => measure.run());

if (runs.some(({ measure }) => isSized(measure))) {
  const cluster = await startBenchCluster({ controllers: 50, crashing: 5, longLogs: 3 });
  for (const size of Object.values(SIZES)) {
    await cluster.growTo(size);
    for (const { measure, outcome } of runs)
      if (isSized(measure)) await record(outcome, () => measure.runAt(cluster, [...outcome.rows]));
  }
}

writeFileSync(file, JSON.stringify(runs.map(({ outcome }) => outcome)));
// Whatever a measure left running ends with the sandbox.
process.exit(0);
