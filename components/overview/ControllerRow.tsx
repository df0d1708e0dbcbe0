import { memo, type ReactNode } from 'react';
import type { ControllerEntry } from '../../lib/view/entry';
import { describeSample } from '../../lib/view/summary-rollout';
import { Countdown } from '../shared/Countdown';
import { findingLabels, leadFinding } from '../shared/findings';
import { PageLink } from '../shared/PageLink';
import { ReadinessTag, Tag } from '../shared/Tag';
import { controllerHref } from '../shared/url';
import { describeRestarts, VerdictIcon } from '../shared/verdict';
import styles from './ControllerRow.module.css';
import { PhaseBar, QueueSparkline } from './miniatures';

export const ControllerRow = memo(function ControllerRow({ entry }: { entry: ControllerEntry }): ReactNode {
  const finding = leadFinding(entry);
  const further = entry.warnings.filter(
    ({ id }, index, all) => id !== finding?.id && all.findIndex((other) => other.id === id) === index,
  );
  const restarts = describeRestarts(entry);
  const [queue] = entry.queues;
  const blocked = entry.blockedWrites.flatMap(({ writes }) => writes);
  return (
    <li
      data-testid="controller-row"
      data-key={entry.key}
      data-verdict={entry.verdict}
      data-cause={entry.cause?.id}
      data-stale={entry.staleSince !== undefined}
    >
      <PageLink href={controllerHref(entry.key)} className={styles.row}>
        <VerdictIcon verdict={entry.verdict} size={18} labelled />
        <div className={styles.identity} title={entry.key}>
          <strong>{entry.name}</strong>
          <small>
            <span>{entry.namespace}</span>{' '}
            <span>
              · {entry.ready}/{entry.desired} ready
            </span>
          </small>
        </div>
        <p className={styles.headline}>
          {entry.headline} {finding?.confidence === 'likely' && <Tag>likely</Tag>}
          {entry.judgedByReadiness && <ReadinessTag />}{' '}
          {entry.sample && <Tag>{describeSample(entry.sample)}</Tag>}{' '}
          {entry.blockedWrites.length > 0 && (
            <Tag tone="failing" hint={`The cluster refuses ${blocked.join('; ')}`}>
              blocks writes
            </Tag>
          )}
          <span className={styles.further}>
            {finding &&
              further.map(({ id, summary }) => (
                <Tag key={id} tone="at-risk" hint={summary}>
                  {findingLabels[id]}
                </Tag>
              ))}
            {entry.rollout && entry.rollout.state !== 'complete' && (
              <small title={entry.rollout.summary}>
                Rollout {entry.rollout.state} · {entry.rollout.summary}
              </small>
            )}
          </span>
        </p>
        <div className={styles.facts}>
          <div>{!entry.judgedByReadiness && <PhaseBar phases={entry.phases} sync={entry.sync.value} />}</div>
          <div>{queue && <QueueSparkline queue={queue} />}</div>
          <div className={styles.clock}>
            {entry.deadline && <Countdown deadline={entry.deadline} />}
            {entry.deadline && entry.deadline.id !== 'back-off' && <small>{entry.deadline.label}</small>}
            {restarts && <small>{restarts}</small>}
          </div>
        </div>
      </PageLink>
    </li>
  );
});
