// npx tsx lab/bench/history/generate.ts MB FILE: writes a format 1 history that ends now, and prints what it
// holds. DEPLOYMENTS, a third argument, is a JSON list of { namespace, name, uid } in place of made-up ones.
import { randomUUID } from 'node:crypto';
import { messageOf } from '../../sandbox/programs';
import { writeHistory, type Written } from './database';
import { CONTROLLERS, planOf, type Plan, type Subject } from './plan';

export interface Generated extends Written {
  plan: Plan;
}

function madeUp(): Subject[] {
  return Array.from({ length: CONTROLLERS }, (_, index) => ({
    namespace: `operator-${index}-system`,
    name: `operator-${index}`,
    uid: randomUUID(),
  }));
}

const [megabytes, path, deployments] = process.argv.slice(2);
try {
  if (path === undefined) throw new Error('Usage: generate.ts MB FILE [DEPLOYMENTS]');
  const plan = planOf(deployments ? (JSON.parse(deployments) as Subject[]) : madeUp(), Date.now());
  const written = await writeHistory(path, plan, Number(megabytes) * 1e6);
  const generated: Generated = { ...written, plan };
  console.log(JSON.stringify(deployments ? generated : written));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
}
