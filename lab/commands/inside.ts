// Runs a command in the lab's sandbox: npx tsx lab/commands/inside.ts npx vitest run --project lab
import { prepareTools } from '../cluster/tools';
import { buildOperators } from '../operators/build';
import { messageOf } from '../sandbox/programs';
import { assertLabRequirements } from '../sandbox/requirements';
import { startSandbox } from '../sandbox/sandbox';

try {
  const argv = process.argv.slice(2);
  if (argv.length === 0) throw new Error('Usage: npx tsx lab/commands/inside.ts COMMAND [ARGUMENT…]');
  await assertLabRequirements();
  await Promise.all([prepareTools(), buildOperators()]);
  process.exitCode = await startSandbox(argv).exited;
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
}
