import { IconHistory } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { listOf, plural } from '../../lib/text/format';
import type { ControllerDetail } from '../../lib/view/detail';
import type { PlacedFinding } from '../../lib/view/finding';
import { describeReady, describeRestarts, describeSample } from '../../lib/view/summary-rollout';
import { describeForecast } from '../charts/forecast';
import { Countdown } from '../shared/Countdown';
import { findingLabels, leadFinding } from '../shared/findings';
import { ReadinessTag, Tag } from '../shared/Tag';
import { VerdictIcon, verdictLabels } from '../shared/verdict';
import { useNow } from '../stream/hooks';
import styles from './Answer.module.css';
import { FindingBody } from './FindingBody';
import { Confidence, FoldedFinding } from './FoldedFinding';
import { goneLabel } from './gone';
import { HandOver } from './HandOver';
import { whichRun } from './run-names';

function Counts({
  detail,
  finding,
  saved,
}: {
  detail: ControllerDetail;
  finding: PlacedFinding | undefined;
  saved: boolean;
}): ReactNode {
  const restarts = saved
    ? detail.restarts > 0 && plural(detail.restarts, 'restart')
    : describeRestarts(detail);
  const sync = detail.sync.value;
  const unsynced = [...new Set(sync?.pending.map(({ source }) => source))];
  const { deadline } = detail;

  const group = detail.groups.find(({ cause }) => cause === finding?.id);
  // The rollout panel already shows which revision fails.
  const traits = (group?.inCommon ?? []).flatMap(({ trait, value }) =>
    trait === 'revision' ? [] : `${trait} ${value}`,
  );
  return (
    <ul className={styles.counts}>
      {!saved && goneLabel(detail) === null && <li>{describeReady(detail)}</li>}
      {sync && sync.synced < sync.started && (
        <li>
          {sync.synced}/{sync.started} informers synced{whichRun(detail, detail.syncAttempt)}
          {/* The sync chart names them for the run that it shows. */}
          {detail.syncAttempt !== detail.focus?.id &&
            unsynced.length > 0 &&
            `; not synced: ${listOf(unsynced)}`}
        </li>
      )}
      {restarts && <li>{restarts}</li>}
      {detail.sample && <li>{describeSample(detail.sample)}</li>}
      {finding && finding.attempts > 1 && (
        <li>
          seen in {finding.attempts} runs{finding.pods > 1 && ` on ${finding.pods} pods`}
        </li>
      )}
      {traits.length > 0 && <li>all with {listOf(traits)}</li>}
      {deadline && !saved && (
        <li>
          {deadline.id !== 'back-off' && `${deadline.label}: `}
          <Countdown deadline={deadline} />
          {deadline.id !== 'back-off' && whichRun(detail, detail.currentAttempt)}
        </li>
      )}
    </ul>
  );
}

/** In a crash loop the charts show the run that died, while the next one is already syncing. */
function OtherRunForecast({ detail }: { detail: ControllerDetail }): ReactNode {
  const now = useNow();
  const { sync, deadline, syncAttempt, currentAttempt } = detail;
  const forecast = sync.value?.forecast;
  if (!forecast) return null;
  const timeout = deadline?.id === 'cache-sync' && syncAttempt === currentAttempt ? deadline : undefined;
  return (
    <p className={styles.forecast} data-mark="forecast">
      Forecast{whichRun(detail, syncAttempt)} <Tag>inferred</Tag>{' '}
      <b>{describeForecast(forecast, timeout, now)}</b> ({forecast.from}).
    </p>
  );
}

/** What is wrong, how sure that is, and what to do. `saved` text has no running clock, and may give no counts. */
export function AnswerPanel({
  detail,
  saved = false,
}: {
  detail: ControllerDetail;
  saved?: boolean;
}): ReactNode {
  const { cause, warnings, ignored, verdict } = detail;
  const lead = leadFinding(detail);
  const focusId = detail.focus?.id ?? null;
  const gone = goneLabel(detail);
  return (
    <section
      className={styles.answer}
      aria-label="Diagnosis"
      data-testid="answer"
      data-tone={verdict}
      data-verdict={verdict}
      data-cause={cause?.id}
    >
      <header className={styles.lead}>
        <p className={styles.verdict}>
          {gone ? <IconHistory size={18} aria-hidden /> : <VerdictIcon verdict={verdict} size={18} />}
          <strong>{gone ? 'as last seen' : verdictLabels[verdict]}</strong>
          {lead && <span>· {findingLabels[lead.id]}</span>}
          {lead && <Confidence finding={lead} />}
          {detail.judgedByReadiness && <ReadinessTag />}
        </p>
        <h2>{detail.headline}</h2>
        <Counts detail={detail} finding={lead} saved={saved} />
        {!saved && !gone && detail.syncAttempt !== focusId && <OtherRunForecast detail={detail} />}
      </header>
      {lead && <FindingBody finding={lead} focusId={focusId} brief={!saved} />}
      {[...warnings, ...ignored]
        .filter((warning) => warning !== lead)
        .map((warning, index) => (
          <FoldedFinding key={`${warning.id} ${index}`} finding={warning} focusId={focusId} />
        ))}
      <HandOver detail={detail} saved={saved} />
    </section>
  );
}
