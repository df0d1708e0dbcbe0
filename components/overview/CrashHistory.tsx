import type { ReactNode } from 'react';
import { formatDuration } from '../../lib/text/format';
import type { ControllerEntry } from '../../lib/view/entry';
import type { CauseId } from '../../lib/view/finding';
import { CauseLegend } from '../charts/CauseLegend';
import { countCauses } from '../shared/causes';
import { Panel } from '../shared/Panel';
import { Time } from '../shared/zone';
import { useStream } from '../stream/hooks';
import { bucketCrashes, bucketLength } from './crash-buckets';
import { CrashHistoryChart } from './CrashHistoryChart';

const title = 'Crashes by cause';

interface CrashHistoryProps {
  crashes: ControllerEntry['crashes'];
  observedSince: number | null;
  chosen: CauseId | null;
  onChoose: (cause: CauseId) => void;
}

export function CrashHistory({ crashes, observedSince, ...choice }: CrashHistoryProps): ReactNode {
  const watchedSince = observedSince ?? -Infinity;
  const bucketMs = useStream((view) => bucketLength(view.now - watchedSince));
  const latest = useStream((view) => Math.floor(view.now / bucketMs) * bucketMs);
  const buckets = bucketCrashes(crashes, latest, bucketMs, watchedSince);
  const counts = countCauses(buckets.flatMap((bucket) => bucket.causes));
  const from = buckets[0]?.from ?? latest;
  const joinedAt = watchedSince >= from ? watchedSince : null;
  const earlier = buckets.find(({ isEarlier }) => isEarlier);

  if (counts.length === 0) {
    return (
      <Panel
        title={title}
        testId="crash-history"
        flush
        summary={
          joinedAt === null ? (
            'None in the last hour'
          ) : (
            <>
              None seen; watching since <Time at={joinedAt} precision="minute" />
            </>
          )
        }
      >
        {null}
      </Panel>
    );
  }
  return (
    <Panel
      title={title}
      testId="crash-history"
      summary={
        <>
          per {formatDuration(bucketMs)},{' '}
          {joinedAt === null ? (
            'over the last hour'
          ) : (
            <>
              since <Time at={joinedAt} />
            </>
          )}
          {earlier && `; the first bar holds ${earlier.causes.length} from before whyz was watching`}
        </>
      }
      actions={<CauseLegend counts={counts} {...choice} />}
    >
      <CrashHistoryChart title={title} buckets={buckets} {...choice} />
    </Panel>
  );
}
