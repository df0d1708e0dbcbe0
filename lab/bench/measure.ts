import type { BenchCluster } from './cluster/start';

export type Unit = 's' | 'ms' | 'MB' | 'kB/s' | 'requests/s' | 'CPU s' | 'count';

export interface Figure {
  value: number;
  unit: Unit;
}

/** A bound on the measured value, or on its ratio to the peer's. */
export interface Target {
  of: 'value' | 'ratio';
  atMost: number;
}

/** One line of the table. */
export interface Row {
  label: string;
  measured: Figure;
  /** What whyz is compared with, in the same unit: another tool, or whyz on a smaller input. */
  peer?: { name: string; value: number };
  /** Left out for a figure that is only reported. */
  target?: Target;
  /** Further numbers for `--json`, such as each run's time. */
  details?: Record<string, unknown>;
}

interface Named {
  /** For `--only`. */
  id: string;
  /** Too long for a default run: it runs only when `--only` names it. */
  onRequest?: boolean;
  /** Installs what the measure needs. Runs outside the sandbox, where there is a network. */
  prepare?(): Promise<void> | void;
}

/**
 * Has a fresh sandbox to itself, in which it may start one cluster with `startBenchCluster`, or none.
 * Its processes and temporary files end with the sandbox.
 */
export interface OwnMeasure extends Named {
  run(): Promise<Row[]>;
}

/** Runs on the shared big cluster, once at each size, and leaves it as it found it. */
export interface SizedMeasure extends Named {
  /** `earlier` holds this measure's rows from the smaller size. */
  runAt(cluster: BenchCluster, earlier: Row[]): Promise<Row[]>;
}

/** A measure throws when what it measured is not valid, such as a wrong answer. It prints only to stderr. */
export type Measure = OwnMeasure | SizedMeasure;

export function isSized(measure: Measure): measure is SizedMeasure {
  return 'runAt' in measure;
}
