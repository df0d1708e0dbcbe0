import { SegmentedControl } from '@mantine/core';
import {
  useDeferredValue,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type ReactNode,
} from 'react';
import { plural } from '../../lib/text/format';
import type { AttemptDetail, ControllerDetail, LogEntry } from '../../lib/view/detail';
import type { Evidence } from '../../lib/view/finding';
import { Panel } from '../shared/Panel';
import { SearchInput } from '../shared/SearchInput';
import type { TextState } from '../shared/use-text-param';
import { matchesSearch, mergeLog } from './log-rows';
import styles from './LogPanel.module.css';
import { EventRow, GapRow, LineRow } from './LogRows';
import { revealLine } from './navigation';

const nearEndPixels = 24;
const contextPixels = 88;

/** In saved text a status or an event has a line too, but it is not one of the log's. */
function logLineOf({ source, line }: Evidence): number[] {
  return source === 'log' && line !== undefined ? [line] : [];
}

function evidenceLines({ cause, warnings }: ControllerDetail, attempt: AttemptDetail): Set<number> {
  const findings = [
    attempt.cause,
    ...[cause, ...warnings].filter((finding) => finding?.attempt === attempt.id),
  ];
  return new Set(findings.flatMap((finding) => finding?.evidence.flatMap(logLineOf) ?? []));
}

export function LogPanel({
  detail,
  attempt,
  lines,
  target,
  search: [typed, setTyped],
}: {
  detail: ControllerDetail;
  attempt: AttemptDetail;
  lines: LogEntry[];
  /** The line to reveal; 0 for none. */
  target: number;
  search: TextState;
}): ReactNode {
  const search = useDeferredValue(typed);
  const [raw, setRaw] = useState(false);
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);

  const merged = useMemo(
    () => mergeLog(lines, attempt.events).filter((row) => raw || row.kind !== 'line' || !row.line.trace),
    [lines, attempt.events, raw],
  );
  const rows =
    search === ''
      ? merged
      : merged.filter(
          (row) => matchesSearch(row, search) || (row.kind === 'line' && row.line.number === target),
        );
  const evidence = evidenceLines(detail, attempt);
  const hasTarget = lines.some((line) => line.number === target);
  const counts = [
    lines.length > 0 && plural(lines.length, 'line'),
    attempt.events.length > 0 && plural(attempt.events.length, 'event'),
  ];
  const lost = attempt.signals.find(({ signal, available }) => signal === 'log' && !available);

  useLayoutEffect(() => {
    if (following.current && scroller.current) scroller.current.scrollTop = scroller.current.scrollHeight;
  }, [rows, raw]);

  // A run that is over opens on its evidence: its last lines are mostly the noise of shutting down.
  const opensOnEvidence = attempt.endedAt !== null && lines.some((line) => evidence.has(line.number));
  useLayoutEffect(() => {
    const row = scroller.current?.querySelector<HTMLElement>('[data-evidence=true]');
    if (!opensOnEvidence || !row) return;
    following.current = false;
    scroller.current?.scrollTo({ top: row.offsetTop - contextPixels });
  }, [opensOnEvidence]);

  useEffect(() => {
    if (hasTarget && revealLine(target)) following.current = false;
  }, [hasTarget, target]);

  return (
    <Panel
      title="Log and events"
      testId="log"
      flush
      summary={search === '' ? counts.filter(Boolean).join(', ') : `${rows.length} matching`}
      actions={
        <>
          <SearchInput
            className={styles.search}
            label="Search the log"
            value={typed}
            onChange={setTyped}
            onEnter={() => scroller.current?.focus()}
          />
          <SegmentedControl
            size="xs"
            aria-label="Log format"
            value={raw ? 'Raw' : 'Readable'}
            data={['Readable', 'Raw']}
            onChange={(format) => setRaw(format === 'Raw')}
          />
        </>
      }
    >
      {lost?.why && <p className={styles.note}>Log not available: {lost.why}</p>}
      {target > 0 && !hasTarget && lines.length > 0 && (
        <p className={styles.note}>Line {target} is not among the lines that were kept.</p>
      )}
      {rows.length === 0 && (
        <p className={styles.note}>
          {search === '' ? 'No lines or events for this run.' : 'Nothing matches.'}
        </p>
      )}
      <div
        ref={scroller}
        className={styles.scroller}
        hidden={rows.length === 0}
        role="group"
        aria-label="Log lines and events"
        tabIndex={0}
        onScroll={({ currentTarget: box }) => {
          following.current = box.scrollHeight - box.scrollTop - box.clientHeight < nearEndPixels;
        }}
      >
        <ol>
          {rows.map((row) => {
            if (row.kind === 'gap') return <GapRow key={row.key} missing={row.missing} />;
            if (row.kind === 'event') return <EventRow key={row.key} event={row.event} at={row.at} />;
            return (
              <LineRow
                key={row.key}
                line={row.line}
                raw={raw}
                evidence={evidence.has(row.line.number)}
                target={row.line.number === target}
              />
            );
          })}
        </ol>
      </div>
    </Panel>
  );
}
