'use client';

import { IconAlertTriangle } from '@tabler/icons-react';
import { useSearchParams } from 'next/navigation';
import { useDeferredValue, useMemo, type ReactNode } from 'react';
import { parseMoment } from '../../lib/parse/time-range';
import type { Incident, IncidentReport } from '../../lib/view/incident';
import { incidentTimeline } from '../../lib/view/incident-summary';
import { basePath } from '../shared/base-path';
import { CopySummary } from '../shared/CopySummary';
import { Notice } from '../shared/Notice';
import { controllerHref, hrefWith, momentParam } from '../shared/url';
import { useTextParam } from '../shared/use-text-param';
import { Time } from '../shared/zone';
import { useStream } from '../stream/hooks';
import { Filters } from './Filters';
import { IncidentList } from './IncidentList';
import styles from './Incidents.module.css';
import { IncidentTimeline } from './IncidentTimeline';
import { Outcome } from './Outcome';
import { rangeAt } from './range';
import { RangePicker } from './RangePicker';
import { matchesFilter, narrowedReport } from './selection';
import { useReport } from './use-report';

function absoluteHref({ key, worstAt }: Incident): string {
  return location.origin + basePath + hrefWith(momentParam(worstAt), controllerHref(key));
}

function Failure({ failure, report }: { failure: string; report: IncidentReport | null }): ReactNode {
  return (
    <Notice tone={report ? 'at-risk' : 'failing'} icon={IconAlertTriangle} testId="incidents-failure">
      <p role="alert">
        <strong>
          {report ? (
            <>
              This list is from <Time at={report.now} />.
            </>
          ) : (
            'The incidents cannot be listed.'
          )}
        </strong>{' '}
        {failure}
      </p>
    </Notice>
  );
}

export function IncidentsScreen(): ReactNode {
  const params = useSearchParams();
  const param = (name: string): string | null => params.get(name) || null;
  const isRecording = useStream((view) => view.source?.recording != null);
  const range = { since: param('since'), until: param('until') };
  const controller = param('id');
  const asked = rangeAt(range, isRecording ? null : parseMoment(param('at') ?? ''));
  const { report, failure } = useReport(
    hrefWith({ ...asked, controller }, `${basePath}/api/incidents`),
    isRecording,
  );

  const [typed, setTyped] = useTextParam('q');
  const text = useDeferredValue(typed);
  const cause = param('cause');
  const verdict = ['failing', 'at-risk'].find((each) => each === param('verdict')) ?? null;
  const shown = useMemo(
    () => report?.incidents.filter((incident) => matchesFilter(incident, { text, cause, verdict })) ?? [],
    [report, text, cause, verdict],
  );

  return (
    <>
      <div className={styles.bar}>
        <h1>Incidents</h1>
        <RangePicker range={range} report={report} isRecording={isRecording} />
        <Filters
          filter={{ text: typed, cause, verdict }}
          controller={controller}
          incidents={report?.incidents ?? []}
          onType={setTyped}
        />
        <CopySummary
          size="xs"
          title="A timeline in Markdown, with links"
          summary={
            report && (shown.length > 0 || (report.incidents.length === 0 && controller === null))
              ? () => incidentTimeline(narrowedReport(report, shown, controller), absoluteHref)
              : null
          }
        />
      </div>
      {failure !== null && <Failure failure={failure} report={report} />}
      {report && (
        <>
          <section className={styles.panel} aria-label="Timeline">
            <Outcome
              report={report}
              shown={shown}
              controller={controller}
              isRecording={isRecording}
              endsAtMoment={asked.until !== range.until}
            />
            <IncidentTimeline report={report} shown={shown} />
          </section>
          <IncidentList incidents={shown} now={report.now} />
        </>
      )}
      {!report && failure === null && (
        <p className={`${styles.panel} ${styles.outcome}`} role="status">
          Reading the history…
        </p>
      )}
    </>
  );
}
