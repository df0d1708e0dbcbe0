import type { Attempt } from '../../attempt/attempt';
import type { KeptLine } from '../../model/kept-log';
import { findGoPanic, type GoPanic } from '../../parse/go-panic';

export interface PlacedPanic extends GoPanic {
  line: KeptLine;
}

/** The Go panic that ended the attempt. */
export function panicOf({ crashed, lines }: Attempt): PlacedPanic | null {
  const panic = crashed ? findGoPanic(lines.map((line) => line.text)) : null;
  const line = panic && lines[panic.index];
  return line ? { ...panic, line } : null;
}
