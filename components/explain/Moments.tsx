import { Fragment, type ReactNode } from 'react';
import type { Explained, LogMoment } from '../../lib/explain/explanation';
import { formatDuration } from '../../lib/text/format';
import { Panel } from '../shared/Panel';
import { Time } from '../shared/zone';
import styles from './Moments.module.css';

/** The log's notable lines, with the two that enclose its longest pause. */
export function Moments({
  entry: { timeline, longestGap },
  onChoose,
}: {
  entry: Explained;
  onChoose: (line: number) => void;
}): ReactNode {
  const gap = longestGap && longestGap.ms > 0 ? longestGap : null;
  const byLine = new Map<number, LogMoment>(
    [...(gap ? [gap.from, gap.to] : []), ...timeline].map((moment) => [moment.line, moment]),
  );
  const moments = [...byLine.values()].sort((a, b) => a.line - b.line);
  const start = Math.min(...moments.map(({ at }) => at));
  const length = Math.max(...moments.map(({ at }) => at)) - start;
  const share = (ms: number): string => `${length === 0 ? 0 : (ms / length) * 100}%`;
  return (
    <Panel
      title="Timeline"
      testId="moments"
      summary={
        gap &&
        `${formatDuration(length)} in all · longest gap ${formatDuration(gap.ms)}, after line ${gap.from.line}`
      }
    >
      {gap && (
        <div className={styles.strip} aria-hidden>
          <span style={{ left: share(gap.from.at - start), width: share(gap.ms) }} />
          {moments.map(({ line, at }) => (
            <i key={line} style={{ left: share(at - start) }} />
          ))}
        </div>
      )}
      <ol className={styles.moments}>
        {moments.map(({ line, at, text }) => (
          <Fragment key={line}>
            <li>
              <button type="button" onClick={() => onChoose(line)} title={text}>
                <Time at={at} />
                <span>{at > start && `+${formatDuration(at - start)}`}</span>
                <code>{text}</code>
                <span>line {line}</span>
              </button>
            </li>
            {line === gap?.from.line && (
              <li className={styles.gap} data-testid="longest-gap">
                Longest gap: nothing logged for {formatDuration(gap.ms)}
              </li>
            )}
          </Fragment>
        ))}
      </ol>
    </Panel>
  );
}
