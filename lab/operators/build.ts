import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildIfStale } from '../../scripts/stale';
import { CONTROLLER_BINARIES, PROJECT_ROOT } from '../cluster/tools';
import type { Requirement } from '../sandbox/requirements';
import { java } from './java';
import { kopf } from './kopf';
import type { Operator } from './operator';

const operators: Operator[] = [kopf, java];

/** What this machine lacks for each operator, by name. */
export async function missingOperatorRequirements(): Promise<Record<string, Requirement[]>> {
  const missing: Record<string, Requirement[]> = {};
  for (const operator of operators) missing[operator.name] = await operator.missing();
  return missing;
}

/** Builds those that are stale, and whose toolchain is here. Call it outside the sandbox: it may need the network. */
export async function buildOperators(): Promise<void> {
  await Promise.all(operators.map(build));
}

async function build(operator: Operator): Promise<void> {
  if ((await operator.missing()).length > 0) return;
  const { name } = operator;
  const sources = join(PROJECT_ROOT, 'lab/operators', name);
  const output = join(CONTROLLER_BINARIES, name);
  const launcher = `#!/bin/sh\nhome="\${0%/*}/${name}"\nexec ${operator.command()} "$@"\n`;
  await buildIfStale({
    title: `the lab's ${name} operator`,
    sources,
    recipe: launcher,
    stamp: join(CONTROLLER_BINARIES, `.built-${name}`),
    async make(): Promise<void> {
      rmSync(output, { recursive: true, force: true });
      mkdirSync(output);
      await operator.make(sources, output);
      writeFileSync(join(CONTROLLER_BINARIES, `${name}-operator`), launcher, { mode: 0o755 });
    },
  });
}
