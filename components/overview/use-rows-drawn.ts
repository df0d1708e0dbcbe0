import { useEffect, useState } from 'react';

const step = { rows: 20, ms: 60 };

/**
 * How many rows of a list to draw. A key gets a window's worth at once and the rest in steps, so that the
 * next key never waits for long. After `steppedUpTo` rows, and on arrival, there is no limit.
 */
export function useRowsDrawn(typed: string, steppedUpTo: number): number {
  const [drawn, setDrawn] = useState({ typed, rows: Infinity });
  if (drawn.typed !== typed) setDrawn({ typed, rows: step.rows });
  useEffect(() => {
    if (drawn.rows === Infinity) return;
    const rows = drawn.rows + step.rows < steppedUpTo ? drawn.rows + step.rows : Infinity;
    const timer = setTimeout(() => setDrawn({ ...drawn, rows }), step.ms);
    return () => clearTimeout(timer);
  }, [drawn, steppedUpTo]);
  return drawn.rows;
}
