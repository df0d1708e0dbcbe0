// `npm test`: the unit, browser, lab and package tests, as far as this machine can run them.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import type { JsonTestResults } from 'vitest/node';
import { findChromium } from '../lab/browser/chromium';
import { missingPackageRequirements } from '../lab/package/requirements';
import { missingLabRequirements } from '../lab/sandbox/requirements';
import { filesUnder, inProject, runNode } from './project';
import { planTests, type Run } from './test-plan';

interface Counts {
  passed: number;
  failed: number;
}

async function runTests({ project, files }: Run): Promise<Counts> {
  const resultsFile = inProject('.cache', `test-results-${project}-${process.pid}.json`);
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${resultsFile}`];
  const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--project', project, ...reporters, ...files];
  const sandbox = project === 'lab' ? ['--import', 'tsx', 'lab/commands/inside.ts', process.execPath] : [];

  console.log(`\nRunning the ${project} tests…`);
  const succeeded = await runNode([...sandbox, ...vitest]);
  const counts = existsSync(resultsFile) ? countsIn(resultsFile) : { passed: 0, failed: 0 };
  rmSync(resultsFile, { force: true });
  if (succeeded || counts.failed > 0) return counts;

  console.log(`The ${project} run broke outside any test, which counts as one failure.`);
  return { ...counts, failed: 1 };
}

/** A file that fails with no failed test, as when it cannot be imported, counts as one failure. */
function countsIn(resultsFile: string): Counts {
  const results = JSON.parse(readFileSync(resultsFile, 'utf8')) as JsonTestResults;
  const brokenFiles = results.testResults.filter(
    (file) => file.status === 'failed' && file.assertionResults.every((test) => test.status !== 'failed'),
  );
  return { passed: results.numPassedTests, failed: results.numFailedTests + brokenFiles.length };
}

const { runs, leftOut } = planTests(
  {
    hasChromium: findChromium() !== null,
    missingForLab: await missingLabRequirements(),
    missingForPackage: await missingPackageRequirements(),
  },
  filesUnder('lab/e2e').filter((file) => file.endsWith('.test.ts')),
);

const total: Counts = { passed: 0, failed: 0 };
for (const run of runs) {
  const { passed, failed } = await runTests(run);
  total.passed += passed;
  total.failed += failed;
}

for (const { tests, needs } of leftOut) {
  console.log(`\nLeft out ${tests}, for lack of:`);
  for (const { name, howToGet } of needs) console.log(`  ${name}: ${howToGet}`);
}
const incompleteInCi = leftOut.length > 0 && process.env.CI === 'true';
if (incompleteInCi) console.log('\nWith CI=true, leaving tests out is a failure.');

console.log(`\n${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed > 0 || incompleteInCi ? 1 : 0;
