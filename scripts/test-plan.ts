import type { Requirement } from '../lab/sandbox/requirements';

export interface Run {
  project: 'unit' | 'browser' | 'lab' | 'package';
  /** Empty for all of the project's files. */
  files: string[];
}

export interface TestPlan {
  runs: Run[];
  leftOut: { tests: string; needs: Requirement[] }[];
}

export interface Machine {
  hasChromium: boolean;
  missingForLab: Requirement[];
  missingForPackage: Requirement[];
}

const chromium: Requirement = {
  name: 'Chromium',
  howToGet: 'Install it (on Debian: apt-get install chromium), or set WHYZ_CHROMIUM to its path.',
};

/**
 * Each group gets a lab to itself, since its controllers race real deadlines and must not be starved.
 * The first starts a dozen at once. Files that match none share one more.
 */
const labGroups = [/incident-full-queue/, /incident-|diagnosis|wait\.test/];

function labRuns(files: string[]): Run[] {
  const groupOf = (file: string): number => labGroups.findIndex((group) => group.test(file));
  return [...labGroups.keys(), -1]
    .map((group): Run => ({ project: 'lab', files: files.filter((file) => groupOf(file) === group) }))
    .filter((run) => run.files.length > 0);
}

/** Everything that this machine can run, and what it lacks for the rest. */
export function planTests(
  { hasChromium, missingForLab, missingForPackage }: Machine,
  labFiles: string[],
): TestPlan {
  const plan: TestPlan = { runs: [{ project: 'unit', files: [] }], leftOut: [] };

  if (hasChromium) plan.runs.push({ project: 'browser', files: [] });
  else plan.leftOut.push({ tests: 'the browser tests (lab/browser)', needs: [chromium] });

  const blocked = hasChromium ? [] : labFiles.filter((file) => file.endsWith('.browser.test.ts'));
  const files = labFiles.filter((file) => !blocked.includes(file));
  if (missingForLab.length > 0) plan.leftOut.push({ tests: 'the lab tests (lab/e2e)', needs: missingForLab });
  else plan.runs.push(...labRuns(files));
  if (blocked.length > 0) plan.leftOut.push({ tests: blocked.join(', '), needs: [chromium] });

  if (missingForPackage.length === 0) plan.runs.push({ project: 'package', files: [] });
  else plan.leftOut.push({ tests: 'the package tests (lab/package)', needs: missingForPackage });

  return plan;
}
