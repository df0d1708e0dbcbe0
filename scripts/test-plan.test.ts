import { describe, expect, it } from 'vitest';
import { planTests } from './test-plan';

const labFiles = ['lab/e2e/reach.test.ts', 'lab/e2e/repair.browser.test.ts'];
const complete = { hasChromium: true, missingForLab: [], missingForOperators: {}, missingForPackage: [] };

describe('the test plan', () => {
  it('leaves nothing out on a complete machine', () => {
    const { runs, leftOut } = planTests(complete, labFiles);
    expect(runs.map(({ project }) => project)).toEqual(['unit', 'browser', 'lab', 'package']);
    expect(leftOut).toEqual([]);
  });

  it('runs the lab tests that need no browser when there is none', () => {
    const { runs, leftOut } = planTests({ ...complete, hasChromium: false }, labFiles);
    expect(runs).toEqual([
      { project: 'unit', files: [] },
      { project: 'lab', files: [labFiles[0]] },
      { project: 'package', files: [] },
    ]);
    expect(leftOut.map(({ tests }) => tests)).toEqual(['the browser tests (lab/browser)', labFiles[1]]);
  });

  it('gives the tests that race deadlines a lab of their own', () => {
    const incident = 'lab/e2e/incident-race.test.ts';
    const { runs } = planTests(complete, [...labFiles, incident]);
    expect(runs.filter(({ project }) => project === 'lab').map(({ files }) => files)).toEqual([
      [incident],
      labFiles,
    ]);
  });

  it('leaves out only the operator whose toolchain is missing', () => {
    const [java, kopf] = ['lab/e2e/frameworks/java.test.ts', 'lab/e2e/frameworks/kopf.test.ts'];
    const needs = [{ name: 'Maven', howToGet: 'Install it.' }];
    const machine = { ...complete, missingForOperators: { java: needs, kopf: [] } };
    const { runs, leftOut } = planTests(machine, [...labFiles, java, kopf]);
    expect(runs.filter(({ project }) => project === 'lab').map(({ files }) => files)).toEqual([
      [kopf],
      labFiles,
    ]);
    expect(leftOut).toEqual([{ tests: java, needs }]);
  });

  it('names what the package tests lack', () => {
    const needs = [{ name: 'git', howToGet: 'Install git.' }];
    const { runs, leftOut } = planTests({ ...complete, missingForPackage: needs }, labFiles);
    expect(runs.map(({ project }) => project)).toEqual(['unit', 'browser', 'lab']);
    expect(leftOut).toEqual([{ tests: 'the package tests (lab/package)', needs }]);
  });

  it('names what the lab lacks', () => {
    const needs = [{ name: 'go', howToGet: 'Install Go.' }];
    const { runs, leftOut } = planTests({ ...complete, missingForLab: needs }, labFiles);
    expect(runs.map(({ project }) => project)).toEqual(['unit', 'browser', 'package']);
    expect(leftOut).toEqual([{ tests: 'the lab tests (lab/e2e)', needs }]);
  });
});
