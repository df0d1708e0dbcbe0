import type { ReactNode } from 'react';
import { listOf, plural } from '../../lib/text/format';
import type { ControllerDetail } from '../../lib/view/detail';
import type { PlacedFinding } from '../../lib/view/finding';
import { describeReady, describeSample } from '../../lib/view/summary-rollout';
import { Countdown } from '../shared/Countdown';
import { findingLabels, leadFinding } from '../shared/findings';
import { ReadinessTag } from '../shared/Tag';
import { VerdictIcon, verdictLabels } from '../shared/verdict';
import { describeRestarts } from '../../lib/view/summary-rollout';
import styles from './Answer.module.css';
import { FindingBody } from './FindingBody';
import { Confidence, FoldedFinding } from './FoldedFinding';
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
  const { deadline } = detail;

  const group = detail.groups.find(({ cause }) => cause === finding?.id);
  // The rollout panel already shows which revision fails.
  const traits = (group?.inCommon ?? []).flatMap(({ trait, value }) =>
    trait === 'revision' ? [] : `${trait} ${value}`,
  );
  return (
    <ul className={styles.counts}>
      {!saved && <li>{describeReady(detail)}</li>}
      {sync && sync.synced < sync.started && (
        <li>
          {sync.synced}/{sync.started} informers synced{whichRun(detail, detail.syncAttempt)}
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
          <VerdictIcon verdict={verdict} size={18} />
          <strong>{verdictLabels[verdict]}</strong>
          {lead && <span>· {findingLabels[lead.id]}</span>}
          {lead && <Confidence finding={lead} />}
          {detail.judgedByReadiness && <ReadinessTag />}
        </p>
        <h2>{detail.headline}</h2>
        <Counts detail={detail} finding={lead} saved={saved} />
      </header>
      {lead && <FindingBody finding={lead} focusId={focusId} />}
      {[...warnings, ...ignored]
        .filter((warning) => warning !== lead)
        .map((warning, index) => (
          <FoldedFinding key={`${warning.id} ${index}`} finding={warning} focusId={focusId} />
        ))}
      <HandOver detail={detail} saved={saved} />
    </section>
  );
}
