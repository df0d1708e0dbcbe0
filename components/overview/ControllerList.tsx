import { IconChevronDown } from '@tabler/icons-react';
import { useSearchParams } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import type { ControllerEntry } from '../../lib/view/entry';
import { MoreButton } from '../shared/MoreButton';
import { PageLink } from '../shared/PageLink';
import { replaceParams } from '../shared/url';
import { VerdictIcon } from '../shared/verdict';
import { useStream } from '../stream/hooks';
import styles from './ControllerList.module.css';
import { ControllerRow } from './ControllerRow';
import { RestartRiskLine } from './RestartRiskLine';
import { useRowsDrawn } from './use-rows-drawn';

const rowsAtFirst = 100;
const longList = 40;
const namesInFold = 12;

interface RowsProps {
  entries: ControllerEntry[];
  mostDrawn: number;
}

function Rows({ entries, mostDrawn }: RowsProps): ReactNode {
  const [all, setAll] = useState(false);
  const most = Math.min(mostDrawn, all ? Infinity : rowsAtFirst);
  return (
    <ul className={entries.length > longList ? styles.long : undefined}>
      {entries.slice(0, most).map((entry) => (
        <ControllerRow key={entry.key} entry={entry} />
      ))}
      {entries.length > rowsAtFirst && (
        <li className={styles.rest}>
          <MoreButton expanded={all} onToggle={() => setAll(!all)}>
            Show {entries.length - rowsAtFirst} more
          </MoreButton>
        </li>
      )}
    </ul>
  );
}

function HealthyFold({ entries, mostDrawn, alone }: RowsProps & { alone: boolean }): ReactNode {
  const expanded = useSearchParams().get('healthy') === 'shown';
  const surveyed = useStream((view) => view.source?.surveyed);
  const byReadiness = entries.filter((entry) => entry.judgedByReadiness).length;
  return (
    <div className={styles.list}>
      <button
        type="button"
        className={styles.fold}
        data-testid="healthy-fold"
        aria-expanded={expanded}
        onClick={() => replaceParams({ healthy: expanded ? null : 'shown' })}
      >
        <VerdictIcon verdict="healthy" size={18} />
        <strong>
          {alone && surveyed && entries.length > 1 && 'All '}
          {entries.length} healthy
        </strong>
        {byReadiness > 0 && <span className={styles.byReadiness}>{byReadiness} judged by readiness</span>}
        <span className={styles.names}>
          {!expanded &&
            entries
              .slice(0, namesInFold)
              .map((entry) => entry.name)
              .join(', ')}
          {!expanded && entries.length > namesInFold && ', …'}
        </span>
        <IconChevronDown size={16} className={styles.chevron} aria-hidden />
      </button>
      {expanded && <Rows entries={entries} mostDrawn={mostDrawn} />}
    </div>
  );
}

export function ControllerList({
  entries,
  keystrokes,
  filtered,
}: {
  entries: ControllerEntry[];
  keystrokes: number;
  filtered: boolean;
}): ReactNode {
  const mostDrawn = useRowsDrawn(keystrokes, entries.length);
  if (entries.length === 0) {
    return (
      <p className={`${styles.list} ${styles.noMatch}`} data-testid="no-match">
        No controller matches. <PageLink href="/">Clear the filter</PageLink>
      </p>
    );
  }
  // Someone who filters is looking for a row, so nothing is folded away from them.
  const folded = filtered ? [] : entries.filter((entry) => entry.verdict === 'healthy');
  const spelledOut = filtered ? entries : entries.filter((entry) => entry.verdict !== 'healthy');
  const leftForFold = Math.max(0, mostDrawn - Math.min(spelledOut.length, rowsAtFirst));
  return (
    <>
      {spelledOut.length > 0 && (
        <div className={styles.list}>
          <Rows entries={spelledOut} mostDrawn={mostDrawn} />
        </div>
      )}
      {/* Below what is wrong already. */}
      {!filtered && <RestartRiskLine entries={entries} />}
      {folded.length > 0 && (
        <HealthyFold entries={folded} mostDrawn={leftForFold} alone={spelledOut.length === 0} />
      )}
    </>
  );
}
