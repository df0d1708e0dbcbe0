import { UnreadableInput } from '../saved';

export type Path = readonly PropertyKey[];

/** One YAML or JSON document, and where its parts are in the file. */
export interface Parsed {
  value: unknown;
  /** Of the deepest part of the path that is there. */
  lineOf: (path: Path) => number;
}

/** `what` never quotes a value: the file may hold Secrets. */
export function mistake(file: string, line: number, what: string): UnreadableInput {
  return new UnreadableInput(`Cannot read ${file}, line ${line}: ${what}.`);
}

export const renderChart = 'render it first, as in `helm template NAME CHART | whyz check -f -`';
export const renderKustomization = 'render it first, as in `kubectl kustomize FOLDER | whyz check -f -`';
