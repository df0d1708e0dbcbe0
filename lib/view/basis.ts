import type { NextStep } from '../observations/observation';

export interface Known<Value> {
  basis: 'measured' | 'inferred';
  value: Value;
  /** Where it was read, or what it was inferred from. */
  from: string;
}

export interface Unknown {
  basis: 'unknown';
  value: null;
  why: string;
  /** How to make it visible. */
  remedy: NextStep | null;
}

/** A value that knows its basis, so that missing data cannot pass for zero. */
export type Based<Value> = Known<Value> | Unknown;

export function measured<Value>(value: Value, from: string): Known<Value> {
  return { basis: 'measured', value, from };
}

export function inferred<Value>(value: Value, from: string): Known<Value> {
  return { basis: 'inferred', value, from };
}

export function unknown(why: string, remedy: NextStep | null = null): Unknown {
  return { basis: 'unknown', value: null, why, remedy };
}
