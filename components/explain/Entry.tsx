import { IconArrowDown } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import type { Explained } from '../../lib/explain/explanation';
import type { LogEntry } from '../../lib/view/detail';
import type { Evidence } from '../../lib/view/finding';
import { CursorProvider } from '../charts/cursor';
import { SyncChart } from '../charts/SyncChart';
import { attemptAxis } from '../charts/time-axis';
import { AnswerPanel } from '../controller/Answer';
import { EvidencePlace } from '../controller/FindingBody';
import { LogPanel } from '../controller/LogPanel';
import { revealLine } from '../controller/navigation';
import { StackPanel } from '../controller/StackPanel';
import { Moments } from './Moments';

/** The answer and its proof. A panel that the text gives nothing for is left out. */
export function Entry({
  entry,
  lines,
  now,
}: {
  entry: Explained;
  lines: LogEntry[];
  now: number;
}): ReactNode {
  const [target, setTarget] = useState(0);
  // Words of saved text stay out of the URL.
  const search = useState('');
  const { focus, timeline } = entry;

  function goTo(line: number): void {
    setTarget(line);
    revealLine(line);
  }

  function placeOf({ source, line, file }: Evidence, attempt: string | null): ReactNode {
    if (line === undefined) return null;
    const place = file && entry.files.length > 1 ? `line ${line} of ${file}` : `line ${line}`;
    // Only the log is on the page.
    if (source !== 'log' || attempt !== focus?.id) return <span>{place}</span>;
    return (
      <button type="button" onClick={() => goTo(line)} data-testid="evidence-link">
        Go to {place} <IconArrowDown size={12} aria-hidden />
      </button>
    );
  }

  return (
    <>
      <EvidencePlace value={placeOf}>
        <AnswerPanel detail={entry} saved />
      </EvidencePlace>
      {focus?.stack && <StackPanel stack={focus.stack} />}
      {timeline.length > 1 && <Moments entry={entry} onChoose={goTo} />}
      {timeline.length > 0 &&
        focus &&
        focus.sync.basis !== 'unknown' &&
        focus.sync.value.lanes.length > 0 && (
          <CursorProvider>
            <SyncChart
              sync={{ ...focus.sync, from: 'its log' }}
              // Nothing is ever read from a saved run, so shading that time would say nothing.
              axis={attemptAxis({ ...focus, unobserved: [], deadlines: [] }, now, false)}
              endedAt={focus.endedAt ?? (focus.state === 'crashed' ? now : null)}
            />
          </CursorProvider>
        )}
      {focus && lines.length + focus.events.length > 0 && (
        <LogPanel detail={entry} attempt={focus} lines={lines} target={target} search={search} />
      )}
    </>
  );
}
