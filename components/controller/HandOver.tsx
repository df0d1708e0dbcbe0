import type { ReactNode } from 'react';
import type { ControllerDetail } from '../../lib/view/detail';
import { summarise, type SummaryOrigin } from '../../lib/view/summary';
import { CopySummary } from '../shared/CopySummary';
import { ExportButton } from '../shared/ExportButton';
import { isStale } from '../stream/clock';
import { readStream } from '../stream/hooks';
import styles from './Answer.module.css';

function clusterOrigin(): SummaryOrigin {
  const view = readStream();
  const { source, now } = view;
  return {
    kind: 'cluster',
    cluster: source?.cluster ?? null,
    at: source?.staleSince ?? now,
    recording: source?.recording != null,
    past: source?.past !== undefined,
    stale: isStale(view),
  };
}

/** For whoever takes the incident over. Saved text never reached the server, so it has nothing to export. */
export function HandOver({ detail, saved }: { detail: ControllerDetail; saved: boolean }): ReactNode {
  return (
    <div className={styles.handOver}>
      <CopySummary
        size="compact-xs"
        title="Markdown for an incident channel"
        summary={() => summarise(detail, saved ? { kind: 'saved' } : clusterOrigin())}
      />
      {!saved && <ExportButton controller={detail.key} />}
    </div>
  );
}
