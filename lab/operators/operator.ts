import type { Requirement } from '../sandbox/requirements';

/** A controller of the lab's that needs a toolchain other than Go. */
export interface Operator {
  /** The folder of its sources, beside this file. Containers run it as `NAME-operator`. */
  name: string;
  /** What this machine lacks to build and run it. */
  missing(): Promise<Requirement[]>;
  /** Fills the empty `output` folder. */
  make(sources: string, output: string): Promise<void>;
  /** The shell words that start it, given the output folder as `$home`. */
  command(): string;
}
