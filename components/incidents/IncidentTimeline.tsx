import { useMemo, useState, type CSSProperties, type ReactNode } from 'react';
import { plural } from '../../lib/text/format';
import type { Span } from '../../lib/view/detail';
import type { Incident, IncidentReport } from '../../lib/view/incident';
import { gapsOf } from '../../lib/view/incident-wording';
import { clockTicks, percentOf } from '../charts/scale';
import { findingLabels } from '../shared/findings';
import { MoreButton } from '../shared/MoreButton';
import { PageLink } from '../shared/PageLink';
import { formatTime, type Zone } from '../shared/time';
import { controllerHref, pushParams } from '../shared/url';
import { verdictLabels } from '../shared/verdict';
import { useZone } from '../shared/zone';
import { pastMoment } from '../stream/clock';
import { useStream } from '../stream/hooks';
import styles from './IncidentTimeline.module.css';
import { axisOf, lanesOf, type Lane } from './lanes';
import { idOf } from './selection';

const lanesAtFirst = 8;
const lanesPerStep = 100;
const dayMs = 86_400_000;

function place(span: Span, axis: Span): CSSProperties {
  const left = percentOf(span.from, axis);
  return { left: `min(${left}%, 100% - 3px)`, width: `${percentOf(span.to, axis) - left}%` };
}

function tickLabel(at: number, { from, to }: Span, zone: Zone): string {
  const [day = '', clock = ''] = formatTime(at, zone, 'day').split(' ');
  if (to - from < 6 * 60_000) return formatTime(at, zone);
  if (to - from > 3 * dayMs || clock === '00:00') return day;
  return clock;
}

/** The moment that the playback bar is at. */
function Playhead({ axis }: { axis: Span }): ReactNode {
  const at = useStream((view) => (view.source?.recording ? view.now : pastMoment(view)));
  if (at === null || at < axis.from || at > axis.to) return null;
  return <i className={styles.playhead} style={{ left: `${percentOf(at, axis)}%` }} />;
}

function LaneRow({ lane: { key, namespace, name, count, bars } }: { lane: Lane }): ReactNode {
  const { zone } = useZone();
  return (
    <li className={styles.lane} data-testid="lane" data-key={key}>
      <button
        type="button"
        title={`${key}: ${plural(count, 'incident')}. Show only these.`}
        onClick={() => pushParams({ id: key })}
      >
        <strong>{name}</strong> <span>{namespace}</span>
      </button>
      {/* The list below has the same links, for the keyboard and for screen readers. */}
      <div className={styles.track} aria-hidden>
        {bars.map(({ incident, verdict, left, width }) => (
          <PageLink
            key={`${idOf(incident)} ${verdict}`}
            href={controllerHref(key)}
            at={incident.worstAt}
            tabIndex={-1}
            className={styles.bar}
            style={{ left: `min(${left}%, 100% - 4px)`, width: `${width}%` }}
            data-tone={verdict}
            title={`${findingLabels[incident.cause.id]}: ${verdictLabels[incident.verdict]} from ${formatTime(incident.from, zone, 'full')}`}
          />
        ))}
      </div>
    </li>
  );
}

export function IncidentTimeline({
  report,
  shown,
}: {
  report: IncidentReport;
  shown: Incident[];
}): ReactNode {
  const { zone } = useZone();
  const [most, setMost] = useState(lanesAtFirst);
  const lanes = useMemo(() => lanesOf(shown, report), [shown, report]);
  const gaps = gapsOf(report);
  if (report.to <= report.from || (lanes.length === 0 && gaps.length === 0)) return null;
  const axis = axisOf(report);
  const ticks = clockTicks(axis, zone).filter((at) => Math.abs(percentOf(at, axis) - 50) < 47);
  const verdicts = (['failing', 'at-risk'] as const).filter((each) =>
    lanes.some(({ bars }) => bars.some(({ verdict }) => verdict === each)),
  );
  return (
    <div className={styles.timeline} data-testid="incident-timeline" data-bare={lanes.length === 0}>
      <div className={styles.plot}>
        <div className={styles.backdrop} aria-hidden>
          {gaps.map((gap) => (
            <i
              key={`${gap.why} ${gap.from}`}
              className={styles.gap}
              data-gap={gap.why}
              style={place(gap, axis)}
            />
          ))}
          {ticks.map((at) => (
            <span key={at} className={styles.tick} style={{ left: `${percentOf(at, axis)}%` }}>
              <span>{tickLabel(at, axis, zone)}</span>
            </span>
          ))}
          <Playhead axis={axis} />
        </div>
        <ul aria-label="Timeline by controller">
          {lanes.slice(0, most).map((lane) => (
            <LaneRow key={lane.key} lane={lane} />
          ))}
        </ul>
      </div>
      <div className={styles.foot}>
        {lanes.length > lanesAtFirst && (
          <MoreButton
            expanded={most >= lanes.length}
            onToggle={() => setMost(most >= lanes.length ? lanesAtFirst : most + lanesPerStep)}
          >
            Show more of {plural(lanes.length, 'controller')}
          </MoreButton>
        )}
        <ul className={styles.legend} aria-label="Legend">
          {verdicts.map((verdict) => (
            <li key={verdict}>
              <i className={styles.bar} data-tone={verdict} /> {verdictLabels[verdict]}
            </li>
          ))}
          {[...new Set(gaps.map(({ why }) => why))].map((why) => (
            <li key={why}>
              <i className={styles.gap} data-gap={why} /> {why.toLowerCase()}
            </li>
          ))}
        </ul>
      </div>
    </div>
  );
}
