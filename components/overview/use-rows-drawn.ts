import { useEffect, useState } from 'react';

const step = { rows: 20, ms: 60 };

/**
 * How many rows of a list to draw. A key gets a window's worth at once and the rest in steps, so that the
 * next key never waits for long. On arrival, and after Back, all are drawn at once.
 */
export function useRowsDrawn(keystrokes: number, total: number): number {
  const [drawn, setDrawn] = useState({ keystrokes, rows: Infinity });
  if (drawn.keystrokes !== keystrokes) setDrawn({ keystrokes, rows: step.rows });
  const isLastStep = drawn.rows + step.rows >= total;
  useEffect(() => {
    if (drawn.rows === Infinity) return;
    const rows = isLastStep ? Infinity : drawn.rows + step.rows;
    const timer = setTimeout(() => setDrawn({ ...drawn, rows }), step.ms);
    return () => clearTimeout(timer);
  }, [drawn, isLastStep]);
  return drawn.rows;
}
