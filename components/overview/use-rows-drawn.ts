import { useEffect, useState } from 'react';

const step = { rows: 20, ms: 60 };
const leastRowHeight = 57;
const typingPauseMs = 250;

/**
 * How many rows of the page to draw. A key gets a window's worth at once, and the rest comes in steps once the
 * typing pauses, so that the next key never waits for long. On arrival, and after Back, all are drawn at once.
 */
export function useRowsDrawn(keystrokes: number, total: number): number {
  const [drawn, setDrawn] = useState({ keystrokes, rows: Infinity, waitMs: 0 });
  if (drawn.keystrokes !== keystrokes)
    setDrawn({ keystrokes, rows: Math.ceil(innerHeight / leastRowHeight), waitMs: typingPauseMs });
  const isLastStep = drawn.rows + step.rows >= total;
  useEffect(() => {
    if (drawn.rows === Infinity) return;
    const rows = isLastStep ? Infinity : drawn.rows + step.rows;
    const timer = setTimeout(() => setDrawn({ ...drawn, rows, waitMs: step.ms }), drawn.waitMs);
    return () => clearTimeout(timer);
  }, [drawn, isLastStep]);
  return drawn.rows;
}
