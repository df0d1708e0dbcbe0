import { useState, type ReactNode } from 'react';
import { plural } from '../../lib/text/format';
import type { AttemptSummary, ControllerDetail, PodSummary } from '../../lib/view/detail';
import { describeSample } from '../../lib/view/summary-rollout';
import { MoreButton } from '../shared/MoreButton';
import { Panel, PanelNote } from '../shared/Panel';
import { Tag } from '../shared/Tag';
import { describeOutcome, lookOf } from './attempt-state';
import styles from './Attempts.module.css';
import { chooseAttempt } from './navigation';
import { InCommon, PodGrid } from './PodGrid';

const podsAtFirst = 5;
const mostPodsListed = 12;
const attemptsAtFirst = 10;

function AttemptButton({ attempt, focused }: { attempt: AttemptSummary; focused: boolean }): ReactNode {
  const { tone, icon: Icon } = lookOf(attempt);
  const label = `Run ${attempt.restart + 1} of ${attempt.container}, ${describeOutcome(attempt)}`;
  return (
    <button
      type="button"
      className={styles.attempt}
      title={label}
      aria-label={label}
      aria-pressed={focused}
      data-tone={tone}
      data-testid="attempt"
      data-attempt={attempt.id}
      data-state={attempt.state}
      onClick={() => chooseAttempt(attempt.id)}
    >
      <Icon size={13} stroke={2.5} aria-hidden /> {attempt.restart + 1}
    </button>
  );
}

function Runs({
  attempts,
  focusId,
  label,
}: {
  attempts: AttemptSummary[];
  focusId: string | undefined;
  label: string | null;
}): ReactNode {
  const [all, setAll] = useState(false);
  const shown = attempts.filter(
    (attempt, index) => all || index >= attempts.length - attemptsAtFirst || attempt.id === focusId,
  );
  return (
    <div className={styles.attempts}>
      {label && <span className={styles.container}>{label}</span>}
      {attempts.length > attemptsAtFirst && (
        <MoreButton expanded={all} onToggle={() => setAll(!all)}>
          {attempts.length - shown.length} earlier
        </MoreButton>
      )}
      {shown.map((attempt) => (
        <AttemptButton key={attempt.id} attempt={attempt} focused={attempt.id === focusId} />
      ))}
    </div>
  );
}

function PodRow({
  pod,
  attempts,
  focusId,
}: {
  pod: PodSummary;
  attempts: AttemptSummary[];
  focusId: string | undefined;
}): ReactNode {
  const containers = [...new Set(attempts.map(({ container }) => container))];
  return (
    <li className={styles.pod}>
      <div className={styles.identity}>
        <code title={pod.node ? `${pod.name} on ${pod.node}` : pod.name}>
          <bdi>{pod.name}</bdi>
        </code>
        {pod.role && <Tag>{pod.role}</Tag>}
        {pod.gone ? (
          <Tag>deleted</Tag>
        ) : (
          <Tag tone={pod.ready ? 'healthy' : 'unknown'}>{pod.ready ? 'Ready' : 'not Ready'}</Tag>
        )}
      </div>
      <div className={styles.containers}>
        {containers.map((container) => (
          <Runs
            key={container}
            attempts={attempts.filter((attempt) => attempt.container === container)}
            focusId={focusId}
            label={containers.length > 1 ? container : null}
          />
        ))}
      </div>
    </li>
  );
}

export function Attempts({ detail }: { detail: ControllerDetail }): ReactNode {
  const [all, setAll] = useState(false);
  const pods = detail.pods.toSorted(
    (a, b) => Number(a.gone) - Number(b.gone) || Number(a.ready) - Number(b.ready),
  );
  const asGrid = detail.groups.reduce((sum, group) => sum + group.count, 0) > mostPodsListed;
  // The grid holds the live pods, which leaves the list the chosen one's runs and the deleted pods.
  const folded = asGrid ? pods.filter(({ gone }) => gone) : pods.slice(podsAtFirst);
  const shown = pods.filter(
    (pod, index) => pod.name === detail.focus?.pod || (asGrid ? all && pod.gone : all || index < podsAtFirst),
  );
  return (
    <Panel
      title="Start attempts"
      testId="attempts"
      summary={pods.length > 0 && `${plural(detail.attempts.length, 'run')} on ${plural(pods.length, 'pod')}`}
    >
      {detail.sample && (
        <PanelNote>
          {describeSample(detail.sample)}. The others are judged by their status; open one to examine it.
        </PanelNote>
      )}
      {asGrid ? (
        <PodGrid groups={detail.groups} focusPod={detail.focus?.pod} />
      ) : (
        <InCommon groups={detail.groups} />
      )}
      {pods.length === 0 ? (
        <PanelNote>whyz sees no pod of this controller.</PanelNote>
      ) : (
        <ul className={styles.pods}>
          {shown.map((pod, index) => (
            <PodRow
              key={`${pod.name} ${index}`}
              pod={pod}
              focusId={detail.focus?.id}
              attempts={detail.attempts.filter((attempt) => attempt.pod === pod.name)}
            />
          ))}
        </ul>
      )}
      {folded.length > 0 && (
        <MoreButton expanded={all} onToggle={() => setAll(!all)}>
          {asGrid ? `Show ${plural(folded.length, 'deleted pod')}` : `Show all ${pods.length} pods`}
        </MoreButton>
      )}
    </Panel>
  );
}
