import { byAllLines, peeler, type SavedFormat } from './format';

/** As journalctl and syslog print it. */
export const journal: SavedFormat = {
  peel: peeler(
    /^[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d(?:\.\d{1,6})? \S{1,100} [\w./@-]{1,100}(?:\[\d{1,9}\])?:(?: |$)/,
  ),
  isProven: byAllLines,
};
