import type { ReactNode } from 'react';
import { formatDuration, plural } from '../../lib/text/format';
import type { Incident, IncidentReport } from '../../lib/view/incident';
import { describeNone, gapsOf } from '../../lib/view/incident-wording';
import { pushParams } from '../shared/url';
import { Time } from '../shared/zone';
import styles from './Incidents.module.css';
import { isUnderWay } from './span';

function headline(report: IncidentReport, shown: Incident[], isRecording: boolean): string {
  const total = report.incidents.length;
  if (shown.length === 0) return `None of the ${plural(total, 'incident')} in this range matches.`;
  const count =
    shown.length === total ? plural(total, 'incident') : `${shown.length} of ${plural(total, 'incident')}`;
  const controllers = plural(new Set(shown.map(({ key }) => key)).size, 'controller');
  const open = shown.filter(({ to }) => to === null);
  const underWay = open.filter((incident) => isUnderWay(incident, report.now)).length;
  const unseen = open.length - underWay;
  const state = [
    underWay > 0 &&
      (isRecording
        ? `${underWay} not over when the recording ends.`
        : `${underWay} ${underWay === 1 ? 'is' : 'are'} not over.`),
    unseen > 0 && `${unseen} ${unseen === 1 ? 'was' : 'were'} not seen to end.`,
  ];
  return [`${count} on ${controllers}.`, ...state].filter(Boolean).join(' ');
}

/** The answer in a sentence, and how much of the range it speaks for. */
export function Outcome({
  report,
  shown,
  controller,
  isRecording,
  endsAtMoment,
}: {
  report: IncidentReport;
  shown: Incident[];
  controller: string | null;
  isRecording: boolean;
  endsAtMoment: boolean;
}): ReactNode {
  const { incidents, keptSince, from, to, unobserved, notes } = report;
  const unobservedMs = unobserved.reduce((sum, span) => sum + span.to - span.from, 0);
  // The report of one controller says nothing of the others.
  const none =
    controller !== null && gapsOf(report).length === 0
      ? 'whyz knows of no incident of this controller.'
      : describeNone(report);
  return (
    <div className={styles.outcome} data-testid="incidents-outcome">
      <h2 aria-live="polite">{incidents.length === 0 ? none : headline(report, shown, isRecording)}</h2>
      <p>
        From <Time at={from} precision="full" /> to <Time at={to} precision="full" />
        {endsAtMoment && ', the moment that you are looking at'}.{' '}
        {keptSince !== null && keptSince > from && (
          <>
            Nothing is known from before <Time at={keptSince} precision="full" />.{' '}
          </>
        )}
        {unobservedMs > 0 && `${formatDuration(unobservedMs)} of the range was not observed. `}
        {notes.join(' ')}{' '}
        {incidents.length > 0 && shown.length === 0 && (
          <button type="button" onClick={() => pushParams({ q: null, cause: null, verdict: null })}>
            Clear the filter
          </button>
        )}
      </p>
    </div>
  );
}
