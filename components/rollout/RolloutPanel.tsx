import { IconAlertTriangle, IconBan, IconCrown, IconCrownOff, type Icon } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { ControllerDetail } from '../../lib/view/detail';
import type { Verdict } from '../../lib/view/entry';
import type { RolloutView } from '../../lib/view/rollout';
import { briefBlocker, describeLeader, stepsNotIn } from '../../lib/view/summary-rollout';
import { Countdown } from '../shared/Countdown';
import { leadFinding } from '../shared/findings';
import { Panel, PanelNote } from '../shared/Panel';
import { Step } from '../shared/Step';
import { Tag } from '../shared/Tag';
import { Changes } from './Changes';
import { Revisions } from './Revisions';
import styles from './Rollout.module.css';

interface Props {
  detail: ControllerDetail;
  rollout: RolloutView;
}

/** `complete` is not green: it does not say that the pods work. */
const stateTones = { complete: 'unknown', progressing: 'starting', blocked: 'failing' } as const;

function Fact({ icon: FactIcon, tone, text }: { icon: Icon; tone: Verdict; text: string }): ReactNode {
  return (
    <li data-tone={tone}>
      <FactIcon size={15} aria-hidden /> {text}
    </li>
  );
}

function Facts({ detail, rollout }: Props): ReactNode {
  const leader = describeLeader(rollout);
  const answered = leadFinding(detail)?.summary;
  return (
    <ul className={styles.facts}>
      {rollout.blockers.map((blocker) => (
        <Fact key={blocker} icon={IconBan} tone="failing" text={briefBlocker(blocker, answered)} />
      ))}
      {leader && (
        <Fact icon={IconCrown} tone={rollout.leader?.hasWorkers ? 'healthy' : 'at-risk'} text={leader} />
      )}
      {!leader && detail.leases.length > 0 && (
        <Fact icon={IconCrownOff} tone="at-risk" text="No running pod is seen to hold the leader lease." />
      )}
      {rollout.caveats.map((caveat) => (
        <Fact key={caveat} icon={IconAlertTriangle} tone="at-risk" text={caveat} />
      ))}
    </ul>
  );
}

function WayBack({ detail, rollout: { wayBack } }: Props): ReactNode {
  const fresh = stepsNotIn(wayBack, leadFinding(detail)?.nextSteps ?? []);
  if (fresh.length === 0) return null;
  // The order of the steps matters, so one that the answer shows keeps its place as a pointer.
  return (
    <div className={styles.part} data-testid="way-back">
      <h3>The way back</h3>
      {wayBack.map((step, index) =>
        fresh.includes(step) ? (
          <Step key={index} step={step} />
        ) : (
          <PanelNote key={index}>{step.text} see the next steps above.</PanelNote>
        ),
      )}
    </div>
  );
}

function Body({ detail, rollout }: Props): ReactNode {
  return (
    <>
      <Revisions rollout={rollout} />
      <Facts detail={detail} rollout={rollout} />
      {rollout.lastGood.basis === 'unknown' ? (
        <PanelNote>Nothing to roll back to. {rollout.lastGood.why}</PanelNote>
      ) : (
        <div className={styles.parts}>
          <Changes rollout={rollout} />
          <WayBack detail={detail} rollout={rollout} />
        </div>
      )}
    </>
  );
}

function Status({ rollout }: { rollout: RolloutView }): ReactNode {
  return (
    <span className={styles.status}>
      <Tag tone={stateTones[rollout.state]}>{rollout.state}</Tag> {rollout.summary}
    </span>
  );
}

/** Whether the rollout belongs right under the answer. */
export function rolloutMatters({ rollout, verdict }: ControllerDetail): boolean {
  return rollout !== null && (rollout.state !== 'complete' || verdict === 'failing');
}

export function RolloutPanel({ detail }: { detail: ControllerDetail }): ReactNode {
  const { rollout } = detail;
  if (!rollout) return null;
  if (!rolloutMatters(detail)) {
    return (
      <details className={styles.folded} data-testid="rollout">
        <summary>
          <h2>Rollout</h2> <Status rollout={rollout} />{' '}
          {rollout.caveats.length > 0 && <Tag tone="at-risk">not proven</Tag>}
        </summary>
        <div>
          <Body detail={detail} rollout={rollout} />
        </div>
      </details>
    );
  }
  return (
    <Panel
      title="Rollout"
      testId="rollout"
      summary={<Status rollout={rollout} />}
      actions={
        rollout.deadline && (
          <span className={styles.deadline}>
            {rollout.deadline.label}: <Countdown deadline={rollout.deadline} />
          </span>
        )
      }
    >
      <Body detail={detail} rollout={rollout} />
    </Panel>
  );
}
