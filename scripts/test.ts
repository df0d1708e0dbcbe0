// `npm test`: the unit, browser, lab and package tests, as far as this machine can run them.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { relative } from 'node:path';
import type { JsonTestResults } from 'vitest/node';
import { findChromium } from '../lab/browser/chromium';
import { missingOperatorRequirements } from '../lab/operators/build';
import { missingPackageRequirements } from '../lab/package/requirements';
import { missingLabRequirements } from '../lab/sandbox/requirements';
import { oneLine } from '../lib/text/clean';
import { truncate } from '../lib/text/format';
import { filesUnder, inProject, runNode } from './project';
import { planTests, type TestRun } from './test-plan';

interface Tally {
  passed: number;
  /** A line for each. */
  failures: string[];
}

async function runTests({ project, files }: TestRun): Promise<Tally> {
  const resultsFile = inProject('.cache', `test-results-${project}-${process.pid}.json`);
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${resultsFile}`];
  const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--project', project, ...reporters, ...files];
  const sandbox = project === 'lab' ? ['--import', 'tsx', 'lab/commands/inside.ts', process.execPath] : [];

  console.log(`\nRunning the ${project} tests…`);
  const succeeded = await runNode([...sandbox, ...vitest]);
  const tally = existsSync(resultsFile) ? tallyIn(resultsFile) : { passed: 0, failures: [] };
  rmSync(resultsFile, { force: true });
  if (succeeded || tally.failures.length > 0) return tally;
  return { ...tally, failures: [`The ${project} run broke outside any test.`] };
}

function withoutStack(failure: string): string {
  return truncate(oneLine(failure.split(/\n\s+at /, 1).join()), 1200);
}

/** A file that fails with no failed test, as when it cannot be imported, counts as one failure. */
function tallyIn(resultsFile: string): Tally {
  const results = JSON.parse(readFileSync(resultsFile, 'utf8')) as JsonTestResults;
  const failures = results.testResults.flatMap(({ name, status, message, assertionResults }) => {
    const file = relative(inProject(), name);
    const tests = assertionResults
      .filter((test) => test.status === 'failed')
      .map((test) => `${file} > ${test.title}: ${test.failureMessages?.[0] ?? ''}`);
    return tests.length === 0 && status === 'failed' ? [`${file}: ${message}`] : tests;
  });
  return { passed: results.numPassedTests, failures: failures.map(withoutStack) };
}

const { runs, leftOut } = planTests(
  {
    hasChromium: findChromium() !== null,
    missingForLab: await missingLabRequirements(),
    missingForOperators: await missingOperatorRequirements(),
    missingForPackage: await missingPackageRequirements(),
  },
  filesUnder('lab/e2e').filter((file) => file.endsWith('.test.ts')),
);

const total: Tally = { passed: 0, failures: [] };
for (const run of runs) {
  const { passed, failures } = await runTests(run);
  total.passed += passed;
  total.failures.push(...failures);
}
// Again at the end, since each run's own report is far up by now.
for (const failure of total.failures) console.log(`\nFAILED ${failure}`);

for (const { tests, needs } of leftOut) {
  console.log(`\nLeft out ${tests}, for lack of:`);
  for (const { name, howToGet } of needs) console.log(`  ${name}: ${howToGet}`);
}
const incompleteInCi = leftOut.length > 0 && process.env.CI === 'true';
if (incompleteInCi) console.log('\nWith CI=true, leaving tests out is a failure.');

console.log(`\n${total.passed} passed, ${total.failures.length} failed`);
process.exitCode = total.failures.length > 0 || incompleteInCi ? 1 : 0;
