import type { CheckReading, ReadyzReading } from '../observations/readings';
import { truncate } from '../text/format';
import { shortKind } from './log/kind-name';

const MAX_BODY_READ = 256 * 1024;
const MAX_BODY_KEPT = 300;
const MAX_CHECKS = 100;
const MAX_REASON = 4000;
const MAX_INFORMERS = 200;

const CHECK = /^\[([+-])\](\S.{0,199}?) (?:ok$|excluded\b|failed(?:$|: ?))/;
const PENDING_INFORMERS = /informers not started yet: \[/;
/** A group-version-kind holds a space, so the list cannot simply be split on spaces. */
const LISTED_TYPE = /[^\s,]{1,300}(?:, (?:Kind|Resource)=\w{1,100})?/g;

/** The kubelet's rule for an HTTP probe. */
function passes(status: number): boolean {
  return status >= 200 && status < 400;
}

function statedReason(text: string): string | null {
  const reason = text.trim();
  return reason === '' || reason === 'reason withheld' ? null : truncate(reason, MAX_REASON);
}

function readChecks(body: string): CheckReading[] {
  const checks = new Map<string, CheckReading>();
  for (const untrimmed of body.slice(0, MAX_BODY_READ).split('\n')) {
    const line = untrimmed.trim();
    const match = CHECK.exec(line);
    if (!match?.[2]) continue;
    const ok = match[1] === '+';
    checks.set(match[2], {
      name: match[2],
      ok,
      reason: ok ? null : statedReason(line.slice(match[0].length)),
    });
  }
  const all = [...checks.values()];
  if (all.length <= MAX_CHECKS) return all;
  // When some must go, the failing ones stay.
  return all.sort((a, b) => Number(a.ok) - Number(b.ok)).slice(0, MAX_CHECKS);
}

/** The answer to `GET /readyz?verbose`, or to any other probe path. */
export function parseReadyz(path: string, status: number, body: string): ReadyzReading {
  const ok = passes(status);
  const checks = readChecks(body);
  const start = ok || checks.length > 0 ? '' : truncate(body.trim(), MAX_BODY_KEPT);
  return { path, status, ok, checks, body: start === '' ? null : start };
}

/** The reason in the answer to `GET /readyz/NAME`. */
export function parseCheckReason(status: number, body: string): string | null {
  // A 4xx is about our request, and says nothing of the check.
  if (status < 500) return null;
  // A server without routes for single checks may answer with the whole list again.
  if (readChecks(body).length > 0) return null;
  return statedReason(body.trimStart().replace(/^internal server error:/, ''));
}

/** The kinds named in the reason of the `informer-sync` check, sorted: the server's order varies. */
export function parsePendingInformers(reason: string): string[] {
  const match = PENDING_INFORMERS.exec(reason);
  if (!match) return [];
  const rest = reason.slice(match.index + match[0].length, MAX_BODY_READ);
  const end = rest.indexOf(']');
  // In a list that was cut short, the last name may be too.
  const list = rest.slice(0, end >= 0 ? end : rest.lastIndexOf(' ') + 1);
  const kinds = new Set((list.match(LISTED_TYPE) ?? []).map(shortKind));
  return [...kinds].sort().slice(0, MAX_INFORMERS);
}
