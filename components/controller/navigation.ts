import { pushParams } from '../shared/url';

/** Null lets the server pick the attempt that matters most. */
export function chooseAttempt(attempt: string | null): void {
  pushParams({ attempt, line: null, range: null });
}

/** Scrolls to a line of the log on screen, and moves the keyboard there. False when it is not there. */
export function revealLine(line: number): boolean {
  const row = document.querySelector<HTMLElement>(`[data-line="${line}"]`);
  row?.scrollIntoView({ block: 'center' });
  row?.focus({ preventScroll: true });
  return row !== null;
}
