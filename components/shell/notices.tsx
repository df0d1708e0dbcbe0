import { IconEyeOff, IconPlugConnectedX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { BlindSpot } from '../../lib/observations/observation';
import type { SourceStatus } from '../../lib/view/source';
import { Notice } from '../shared/Notice';
import { Step } from '../shared/Step';
import { Time } from '../shared/zone';
import { useNow } from '../stream/hooks';

export function StaleNotice({
  source,
  serverLost,
}: {
  source: SourceStatus;
  serverLost: boolean;
}): ReactNode {
  const frozenAt = useNow();
  return (
    <Notice tone="at-risk" icon={IconPlugConnectedX} testId="stale-notice">
      <p role="alert">
        <strong>{serverLost ? 'The whyz server is not answering.' : 'The cluster is not answering.'}</strong>{' '}
        This is how things stood at <Time at={frozenAt} />. Retrying.
      </p>
      {!serverLost && source.error && <code>{source.error}</code>}
    </Notice>
  );
}

export function BlindSpots({ spots }: { spots: BlindSpot[] }): ReactNode {
  const [first] = spots;
  if (first === undefined) return null;
  return (
    <Notice tone="at-risk" icon={IconEyeOff} testId="blind-spots">
      <details open={spots.length === 1}>
        <summary>
          <strong>Part of the picture is missing:</strong> {first.problem}
          {spots.length > 1 && ` (and ${spots.length - 1} more)`}
        </summary>
        <ul>
          {spots.map((spot) => (
            <li key={spot.id}>
              {spots.length > 1 && <strong>{spot.problem}</strong>}
              <p>Hidden: {spot.hides}</p>
              {spot.remedy && <Step step={spot.remedy} />}
            </li>
          ))}
        </ul>
      </details>
    </Notice>
  );
}
