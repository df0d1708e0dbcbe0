import { IconRefreshAlert } from '@tabler/icons-react';
import { memo, type ReactNode } from 'react';
import type { ControllerEntry } from '../../lib/view/entry';
import { Countdown } from '../shared/Countdown';
import { findingLabels, leadFinding } from '../shared/findings';
import { PageLink } from '../shared/PageLink';
import { ReadinessTag, Tag } from '../shared/Tag';
import { controllerHref } from '../shared/url';
import { VerdictIcon } from '../shared/verdict';
import styles from './ControllerRow.module.css';
import { PhaseBar, QueueSparkline, SyncMeter } from './miniatures';
import { rowText } from './row-text';

export const ControllerRow = memo(function ControllerRow({ entry }: { entry: ControllerEntry }): ReactNode {
  const finding = leadFinding(entry);
  const further = entry.warnings.filter(
    ({ id }, index, all) => id !== finding?.id && all.findIndex((other) => other.id === id) === index,
  );
  const text = rowText(entry);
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
            <span>{entry.namespace}</span> <span>· {text.ready}</span>
          </small>
        </div>
        <p className={styles.headline}>
          {entry.headline} {text.likely && <Tag>{text.likely}</Tag>}
          {text.readiness && <ReadinessTag />} {text.sample && <Tag>{text.sample}</Tag>}{' '}
          {text.blocks && (
            <Tag tone="failing" hint={`The cluster refuses ${blocked.join('; ')}`}>
              {text.blocks}
            </Tag>
          )}
          <span className={styles.further}>
            {finding &&
              further.map(({ id, summary }) => (
                <Tag key={id} tone="at-risk" hint={summary}>
                  {findingLabels[id]}
                </Tag>
              ))}
            {text.risks && (
              <Tag hint={entry.risks?.map(({ summary }) => summary).join('\n')}>
                <IconRefreshAlert size={12} aria-hidden /> {text.risks}
              </Tag>
            )}
            {text.rollout && <small title={entry.rollout?.summary}>{text.rollout}</small>}
          </span>
        </p>
        <div className={styles.facts}>
          <div>{text.progress && <PhaseBar phases={entry.phases} caption={text.progress} />}</div>
          <div>
            {entry.sync.value && text.sync && (
              <SyncMeter sync={entry.sync.value} captions={[text.sync, text.unsynced]} />
            )}
            {queue && text.queue && <QueueSparkline queue={queue} caption={text.queue} />}
          </div>
          <div className={styles.clock}>
            {entry.deadline && <Countdown deadline={entry.deadline} />}
            {text.deadline && <small>{text.deadline}</small>}
            {text.restarts && <small>{text.restarts}</small>}
          </div>
        </div>
      </PageLink>
    </li>
  );
});
