import { describe, expect, it } from 'vitest';
import { planTests } from './test-plan';

const labFiles = ['lab/e2e/reach.test.ts', 'lab/e2e/repair.browser.test.ts'];

describe('the test plan', () => {
  it('leaves nothing out on a complete machine', () => {
    const { runs, leftOut } = planTests({ hasChromium: true, missingForLab: [] }, labFiles);
    expect(runs.map(({ project }) => project)).toEqual(['unit', 'browser', 'lab']);
    expect(leftOut).toEqual([]);
  });

  it('runs the lab tests that need no browser when there is none', () => {
    const { runs, leftOut } = planTests({ hasChromium: false, missingForLab: [] }, labFiles);
    expect(runs).toEqual([
      { project: 'unit', files: [] },
      { project: 'lab', files: [labFiles[0]] },
    ]);
    expect(leftOut.map(({ tests }) => tests)).toEqual(['the browser tests (lab/browser)', labFiles[1]]);
  });

  it('names what the lab lacks', () => {
    const needs = [{ name: 'go', howToGet: 'Install Go.' }];
    const { runs, leftOut } = planTests({ hasChromium: true, missingForLab: needs }, labFiles);
    expect(runs.map(({ project }) => project)).toEqual(['unit', 'browser']);
    expect(leftOut).toEqual([{ tests: 'the lab tests (lab/e2e)', needs }]);
  });
});
