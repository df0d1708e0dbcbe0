import type { Requirement } from '../lab/sandbox/requirements';

export interface TestRun {
  project: 'unit' | 'browser' | 'lab' | 'package';
  /** Empty for all of the project's files. */
  files: string[];
}

export interface TestPlan {
  runs: TestRun[];
  leftOut: { tests: string; needs: Requirement[] }[];
}

export interface Machine {
  hasChromium: boolean;
  missingForLab: Requirement[];
  /** By the operator's name, which is that of its file in lab/e2e/frameworks. */
  missingForOperators: Record<string, Requirement[]>;
  missingForPackage: Requirement[];
}

const chromium: Requirement = {
  name: 'Chromium',
  howToGet:
    'Install it (on Debian: apt-get install chromium-headless-shell), or set WHYZ_CHROMIUM to its path.',
};

/**
 * Each group gets a lab to itself, since its controllers race real deadlines and must not be starved.
 * The first two start a dozen or more at once. Files that match none share one more.
 */
const labGroups = [/incident-full-queue/, /frameworks\/|\/check\.test/, /incident-|diagnosis|wait\.test/];

function labRuns(files: string[]): TestRun[] {
  const groupOf = (file: string): number => labGroups.findIndex((group) => group.test(file));
  return [...labGroups.keys(), -1]
    .map((group): TestRun => ({ project: 'lab', files: files.filter((file) => groupOf(file) === group) }))
    .filter((run) => run.files.length > 0);
}

/** Everything that this machine can run, and what it lacks for the rest. */
export function planTests(
  { hasChromium, missingForLab, missingForOperators, missingForPackage }: Machine,
  labFiles: string[],
): TestPlan {
  const plan: TestPlan = { runs: [{ project: 'unit', files: [] }], leftOut: [] };

  if (hasChromium) plan.runs.push({ project: 'browser', files: [] });
  else plan.leftOut.push({ tests: 'the browser tests (lab/browser)', needs: [chromium] });

  const blocked = hasChromium ? [] : labFiles.filter((file) => file.endsWith('.browser.test.ts'));
  const unbuilt = Object.entries(missingForOperators)
    .filter(([, needs]) => needs.length > 0)
    .map(([name, needs]) => ({ tests: `lab/e2e/frameworks/${name}.test.ts`, needs }));
  const files = labFiles.filter(
    (file) => !blocked.includes(file) && !unbuilt.some(({ tests }) => tests === file),
  );
  if (missingForLab.length > 0) plan.leftOut.push({ tests: 'the lab tests (lab/e2e)', needs: missingForLab });
  else plan.runs.push(...labRuns(files));
  if (blocked.length > 0) plan.leftOut.push({ tests: blocked.join(', '), needs: [chromium] });
  plan.leftOut.push(...unbuilt);

  if (missingForPackage.length === 0) plan.runs.push({ project: 'package', files: [] });
  else plan.leftOut.push({ tests: 'the package tests (lab/package)', needs: missingForPackage });

  return plan;
}
