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
import { describeSearch, matchesSearch, mergeLog, type LogRow } from './log-rows';
import styles from './LogPanel.module.css';
import { EventRow, MissingLinesRow, LineRow } from './LogRows';
import { revealLine } from './navigation';

const nearEndPixels = 24;
const contextPixels = 88;
const noLines: LogEntry[] = [];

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
  lines: received,
  target,
  search: [typed, setTyped],
}: {
  detail: ControllerDetail;
  attempt: AttemptDetail;
  /** Null until they have arrived. */
  lines: LogEntry[] | null;
  /** The line to reveal; 0 for none. */
  target: number;
  search: TextState;
}): ReactNode {
  const search = useDeferredValue(typed);
  const [raw, setRaw] = useState(false);
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);

  const lines = received ?? noLines;
  const merged = useMemo(() => mergeLog(lines, attempt.events), [lines, attempt.events]);
  // A search also finds the traces that the readable form folds away.
  const [rows, matches] = useMemo(() => {
    const isWanted = (row: LogRow): boolean =>
      search === '' ? raw || row.kind !== 'line' || !row.line.trace : matchesSearch(row, search);
    const shown = merged.filter(
      (row) => isWanted(row) || (row.kind === 'line' && row.line.number === target),
    );
    return [shown, shown.filter(isWanted).length];
  }, [merged, search, raw, target]);
  const searchNote = search !== '' && received && describeSearch(merged, matches);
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
      summary={search === '' ? counts.filter(Boolean).join(', ') : `${matches} matching`}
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
      {!received && <p className={styles.note}>The log has not been loaded yet.</p>}
      {received && merged.length === 0 && search === '' && (
        <p className={styles.note}>No lines or events for this run.</p>
      )}
      {searchNote && (
        <p className={styles.note} data-testid="search-note">
          {searchNote}
          {rows.length > matches && ` Line ${target} is shown because the link points to it.`}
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
            if (row.kind === 'gap') return <MissingLinesRow key={row.key} missing={row.missing} />;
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
