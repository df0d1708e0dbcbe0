import { matchAt } from './text';

const UNIT_MS: Record<string, number> = {
  ns: 1e-6,
  us: 1e-3,
  µs: 1e-3,
  μs: 1e-3,
  ms: 1,
  s: 1000,
  m: 60_000,
  h: 3_600_000,
};
const TERM = /(\d{1,20}(?:\.\d{0,20})?|\.\d{1,20})(ns|us|µs|μs|ms|s|m|h)/y;

/** A Go duration, such as `2m40s`, in milliseconds. */
export function parseGoDuration(text: string): number | null {
  const terms = text.replace(/^[+-]/, '');
  if (terms === '0') return 0;
  if (terms === '') return null;
  let total = 0;
  for (let at = 0; at < terms.length;) {
    const term = matchAt(terms, TERM, at);
    if (!term) return null;
    total += Number(term[1]) * (UNIT_MS[term[2] ?? ''] ?? 0);
    at += term[0].length;
  }
  return text.startsWith('-') && total > 0 ? -total : total;
}
