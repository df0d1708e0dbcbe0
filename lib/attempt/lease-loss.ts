import type { KeptLine } from '../model/kept-log';
import { electionTraitsOf } from './frameworks';
import {
  after,
  provesStart,
  reportsProblem,
  isProgress,
  isSignalled,
  statementsOf,
  statementText,
} from './statements';

export interface LeaseLoss {
  /** The first line that tells of it. */
  line: KeptLine;
  lease: string | null;
  /** The last error in renewing it. */
  renewal: KeptLine | null;
}

const lost =
  /\blost (?:the |its |our )?(?:leader|lease\b|election|master)|\b(?:leadership|leader[ -]?(?:election|lease|lock)|lease) (?:was |has been |is )?lost|\bleadership (?:was |has been |has |is )?(?:gone|revoked|expired|taken)|\b(?:our|leader) (?:lease|lock) (?:was |has been |has )?(?:expired|stolen|taken over)|no longer (?:the |a )?(?:leader|leading|hold(?:s|ing)? the (?:lease|lock))|stop(?:ped)? leading|lease renew(?:al)? (?:deadline|failed|timed out).{0,40}(?:exiting|terminating|shutting down)|(?:failed|unable|could not) (?:to )?renew (?:the |its |our )?leader|(?:lease|leader).{0,80}stepping down/i;
const renewing =
  /(?:update|retrieving|renew|refresh)\w{0,3} .{0,30}(?:lock|lease)|lease (?:renewal|refresh)/i;
const leaseName =
  /\/leases\/([\w.-]{1,253})|\b(?:lease|lock)(?:[_ ]?name)?(?:=| ["'])"?([\w./-]{1,300})|\b(?:lease|lock) ([\w-]{1,63}\/[\w.-]{0,252}\w)/i;

function tellsOfLoss(line: KeptLine): boolean {
  if (line.milestone?.kind === 'shutdown' || line.record.level === 'debug') return false;
  const text = statementText(line);
  return (line.milestone?.kind === 'lease-lost' || lost.test(text)) && !/context cancell?ed/.test(text);
}

function nameIn(line: KeptLine): string | null {
  const { milestone, record } = line;
  if (milestone && 'lease' in milestone && milestone.lease) return milestone.lease;
  return (
    record.fields.lease ??
    record.fields.lock ??
    leaseName.exec(statementText(line))?.slice(1).find(Boolean) ??
    null
  );
}

/** The loss of a lease that the process held, where that is how its log ends. */
export function readLeaseLoss(lines: KeptLine[]): LeaseLoss | null {
  const statements = statementsOf(lines);
  const lastGain = statements.findLast(provesStart);
  const since = lastGain ? after(statements, lastGain) : statements;
  const line = since.find(tellsOfLoss);
  if (!line || electionTraitsOf({ lines }).standsAgain) return null;
  const before = since.filter(({ position }) => position < line.position);
  const later = after(since, line);
  const kinds = statements.map(({ milestone }) => milestone?.kind);

  // The library reports a loss whenever it is stopped, even to a candidate that never led.
  const hasLed =
    lastGain !== undefined || /renew/i.test(statementText(line)) || !kinds.includes('election-started');
  const wasStopped = before.some((other) => isSignalled(other) || other.milestone?.kind === 'sync-timed-out');
  const isReported = [line, ...later].some((other) => reportsProblem(other) && tellsOfLoss(other));
  const wasStopping = before.some(({ milestone }) => milestone?.kind === 'shutdown');
  const standsAgain = later.some(({ milestone }) => milestone?.kind === 'election-started');
  const standsBy =
    (standsAgain || (later.some(isProgress) && !later.some(reportsProblem))) && line.record.level !== 'fatal';
  if (!hasLed || wasStopped || (wasStopping && !isReported) || standsBy) return null;

  const renewal =
    before.findLast((other) => reportsProblem(other) && renewing.test(statementText(other))) ?? null;
  const naming = [
    line,
    ...statements.filter((other) => other.milestone?.kind === 'lease-acquired'),
    ...later,
  ];
  const lease = [...naming, ...(renewal ? [renewal] : [])].map(nameIn).find(Boolean) ?? null;
  return { line, lease, renewal };
}
