import { memo, type ReactNode } from 'react';
import type { EventFact } from '../../lib/observations/facts';
import { plural } from '../../lib/text/format';
import type { LogEntry } from '../../lib/view/detail';
import { Tag } from '../shared/Tag';
import { Time } from '../shared/zone';
import styles from './LogPanel.module.css';

const levelTones = {
  debug: 'unknown',
  info: 'unknown',
  warning: 'at-risk',
  error: 'failing',
  fatal: 'failing',
} as const;

interface LineRowProps {
  line: LogEntry;
  raw: boolean;
  evidence: boolean;
  /** The line that the URL points at. */
  target: boolean;
}

export const LineRow = memo(function LineRow({ line, raw, evidence, target }: LineRowProps): ReactNode {
  return (
    <li
      className={styles.row}
      tabIndex={-1}
      data-line={line.number}
      data-evidence={evidence}
      data-milestone={line.milestone}
      data-target={target}
    >
      <span className={styles.number}>{line.number}</span>
      <span className={styles.time}>{line.at !== null && <Time at={line.at} precision="millisecond" />}</span>
      <span className={styles.level} data-tone={levelTones[line.level ?? 'info']}>
        {line.level}
      </span>
      <span className={styles.text}>
        {evidence && <Tag tone="failing">evidence</Tag>}
        {!evidence && line.milestone && <Tag tone="starting">milestone</Tag>}
        {raw ? line.text : line.readable}
      </span>
    </li>
  );
});

export function EventRow({ event, at }: { event: EventFact; at: number | null }): ReactNode {
  const tone = event.type === 'Warning' ? 'at-risk' : 'unknown';
  return (
    <li className={styles.row} data-event={event.reason}>
      <span className={styles.number} />
      <span className={styles.time}>{at !== null && <Time at={at} />}</span>
      <span className={styles.level} data-tone={tone}>
        event
      </span>
      <span className={styles.text}>
        <Tag tone={tone} hint={`${event.about.kind} ${event.about.name}`}>
          {event.reason}
          {event.count > 1 && ` ×${event.count}`}
        </Tag>
        {event.message}
      </span>
    </li>
  );
}

export function MissingLinesRow({ missing }: { missing: number }): ReactNode {
  return (
    <li className={styles.gap} data-gap={missing}>
      {plural(missing, 'line')} not kept
    </li>
  );
}
