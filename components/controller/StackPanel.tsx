import { useState, type ReactNode } from 'react';
import type { StackView } from '../../lib/view/detail';
import { MoreButton } from '../shared/MoreButton';
import { Panel } from '../shared/Panel';
import { Tag } from '../shared/Tag';
import styles from './StackPanel.module.css';

const framesAtFirst = 7;

export function StackPanel({ stack }: { stack: StackView }): ReactNode {
  const [all, setAll] = useState(false);
  const { frames, createdBy } = stack;
  const firstOwn = frames.findIndex((frame) => frame.application);
  // The frame to look at is never folded away.
  const folded = Math.max(framesAtFirst, firstOwn + 2);
  return (
    <Panel title={stack.title} summary={`From ${stack.from}`} testId="stack">
      <ol className={styles.frames} aria-label="Frames, innermost first">
        {frames.slice(0, all ? undefined : folded).map((frame, index) => (
          <li key={index} data-application={frame.application} data-first={index === firstOwn}>
            <p>
              <code>{frame.function}</code>{' '}
              {index === firstOwn && <Tag tone="failing">first application frame</Tag>}
            </p>
            <code>{frame.place}</code>
          </li>
        ))}
        {createdBy && (
          <li className={styles.creator}>
            <p>
              Goroutine created by <code>{createdBy.function}</code>
            </p>
            <code>{createdBy.place}</code>
          </li>
        )}
      </ol>
      {frames.length > folded && (
        <MoreButton expanded={all} onToggle={() => setAll(!all)}>
          Show all {frames.length} frames
        </MoreButton>
      )}
    </Panel>
  );
}
