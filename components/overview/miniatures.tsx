import type { ReactNode } from 'react';
import type { QueueSummary, SyncProgress } from '../../lib/view/entry';
import { phaseLabels, type Phase, type PhaseId } from '../../lib/view/phases';
import { isAtWork } from '../shared/verdict';
import styles from './miniatures.module.css';

const phaseIds = Object.keys(phaseLabels) as PhaseId[];
const spark = { width: 140, height: 24 };
const mostCells = 16;

/** One slot a phase, so that rows can be compared by how far each start got. */
export function PhaseBar({ phases, caption }: { phases: Phase[]; caption: string }): ReactNode {
  const last = phases.at(-1);
  if (last === undefined) return null;
  const reached = phaseIds.indexOf(last.id);
  const outcome = isAtWork(last) && last.outcome === 'running' ? 'working' : last.outcome;
  return (
    <>
      <span className={styles.phases} role="img" aria-label={`${phaseLabels[last.id]}: ${last.outcome}`}>
        {phaseIds.map((id, place) => (
          <i
            key={id}
            title={phaseLabels[id]}
            data-state={place === reached ? outcome : place < reached ? 'done' : 'ahead'}
          />
        ))}
      </span>
      <small>{caption}</small>
    </>
  );
}

/** A cell an informer: full when synced, hollow when not, and struck through when it fails. */
export function SyncMeter({
  sync,
  captions,
}: {
  sync: SyncProgress;
  captions: (string | null)[];
}): ReactNode {
  const cells = Math.min(mostCells, sync.started);
  // Rounded so that what is wrong never vanishes among many.
  const synced = Math.floor((cells * sync.synced) / sync.started);
  const failing = Math.ceil(
    (cells * sync.pending.filter(({ error }) => error !== null).length) / sync.started,
  );
  return (
    <div className={styles.sync} data-mark="sync-meter">
      <span style={{ width: spark.width }} aria-hidden>
        {Array.from({ length: cells }, (_, index) => (
          <i
            key={index}
            data-state={index < synced ? 'synced' : index < synced + failing ? 'failing' : 'pending'}
          />
        ))}
      </span>
      {captions.map((caption, index) => (
        <small key={index} title={caption ?? undefined}>
          {caption}
        </small>
      ))}
    </div>
  );
}

export function QueueSparkline({ queue, caption }: { queue: QueueSummary; caption: string }): ReactNode {
  const hardLimit = queue.limit.value?.kind === 'hard' ? queue.limit.value.items : null;
  const top = Math.max(1, hardLimit ?? 0, ...queue.recent);
  const y = (items: number): number => 1 + (spark.height - 3) * (1 - items / top);
  const step = spark.width / Math.max(1, queue.recent.length - 1);
  const points = queue.recent.map((items, index) => `${index * step},${y(items)}`).join(' ');
  return (
    <div title={`Queue ${queue.name}`} data-mark="queue-sparkline">
      {queue.recent.length > 1 && (
        <svg {...spark} className={styles.spark} aria-hidden>
          <polygon points={`0,${y(0)} ${points} ${spark.width},${y(0)}`} />
          <polyline points={points} />
          {hardLimit !== null && <line x2={spark.width} y1={y(hardLimit)} y2={y(hardLimit)} />}
        </svg>
      )}
      <small>{caption}</small>
    </div>
  );
}
