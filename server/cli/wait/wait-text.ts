import type { Decision } from '../../../lib/gate/gate';
import type { GateInput } from '../../../lib/gate/input';
import type { ControllerKey } from '../../../lib/observations/key';
import type { BlindSpot } from '../../../lib/observations/observation';
import { oneLine } from '../../../lib/text/clean';
import { formatDuration } from '../../../lib/text/format';
import type { ControllerDetail } from '../../../lib/view/detail';
import type { Report } from '../../feed/report';
import { Page } from '../page';
import { sureness, writeInFull } from '../status/entry-text';
import { writeList } from '../status/lists';
import { writeBlindSpots } from '../status/status-text';
import { describeRepeatingError } from '../../../lib/view/summary';

export interface Result {
  key: ControllerKey;
  decision: Decision;
  /** Null once it has been deleted. */
  detail: ControllerDetail | null;
  now: number;
}

export interface WaitReport extends Report {
  outcome: {
    result: Decision['state'];
    message: string;
    revision: string | null;
    judgedByReadiness: boolean;
    waitedMs: number;
  };
}

/** Never redrawn, so that a CI log can be searched. */
export function progressLine(
  { state, message }: Decision,
  { subject, stale }: GateInput,
  holdMs: number,
): string {
  const rollout = stale ? null : subject?.detail.rollout;
  const hold = state === 'holding' ? ` Holding for ${formatDuration(holdMs)}.` : '';
  return oneLine(`${rollout ? `${rollout.summary}. ` : ''}${message}${hold}`);
}

/** An old pod may fail too, but it is the new revision's cause that decided. */
function withCause({ detail, decision }: Result): ControllerDetail | null {
  const { cause } = decision;
  return detail && cause ? { ...detail, cause, headline: cause.summary } : detail;
}

export function outcomeText(
  result: Result,
  blindSpots: BlindSpot[],
  { colour, isTerminal }: { colour: boolean; isTerminal: boolean },
): string {
  const { key, decision, now } = result;
  const detail = withCause(result);
  const page = new Page(colour);
  if (decision.state === 'succeeded') {
    page.prose('', `✓ SUCCEEDED ${key}`, 'green');
    if (detail?.rollout) page.prose('  ', `${detail.rollout.summary}.`);
    page.sentence('  ', decision.message, isTerminal);
    writeList(page, 'Warnings', detail?.warnings.map(({ summary }) => summary) ?? []);
    writeList(page, 'Ignored', detail?.ignored.map(({ summary }) => summary) ?? []);
    writeList(page, 'Errors', detail?.repeatingErrors.map(describeRepeatingError) ?? []);
    if (decision.judgedByReadiness) writeBlindSpots(page, blindSpots);
    return page.toString();
  }

  page.prose('', `✕ ${decision.state === 'failed' ? 'FAILED' : 'TIMED OUT'} ${key}`, 'red');
  page.sentence('  ', decision.message, isTerminal);
  if (detail) {
    if (detail.verdict !== 'healthy') page.prose('  ', detail.headline, 'bold');
    if (detail.cause) page.prose('  ', sureness(detail.cause));
    writeInFull(page, detail, detail, now);
  }
  writeBlindSpots(page, blindSpots);
  return page.toString();
}

export function outcomeJson(result: Result, report: Report, startedAt: number): WaitReport {
  const { key, decision, now } = result;
  const detail = withCause(result);
  const { state, message, judgedByReadiness } = decision;
  return {
    ...report,
    controllers: report.controllers
      .filter((entry) => entry.key === key)
      .map((entry) =>
        detail
          ? { ...entry, cause: detail.cause, headline: detail.headline, rollout: detail.rollout }
          : entry,
      ),
    outcome: {
      result: state,
      message,
      revision: detail?.rollout?.revision ?? null,
      judgedByReadiness,
      waitedMs: now - startedAt,
    },
  };
}
