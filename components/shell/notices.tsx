import { IconClockExclamation, IconEyeOff, IconInfoCircle, IconPlugConnectedX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { BlindSpot } from '../../lib/observations/observation';
import { formatDuration, listOf } from '../../lib/text/format';
import type { SourceStatus } from '../../lib/view/source';
import { Notice } from '../shared/Notice';
import { Step } from '../shared/Step';
import { Time } from '../shared/zone';
import { useStream } from '../stream/hooks';

export function StaleNotice({
  source,
  loss,
}: {
  source: SourceStatus;
  /** Why the page hears nothing from whyz. Null while it does. */
  loss: string | null;
}): ReactNode {
  const frozenAt = useStream((view) => view.now);
  return (
    <Notice tone="at-risk" icon={IconPlugConnectedX} testId="stale-notice">
      <p role="alert">
        <strong>{loss ?? 'whyz is out of touch with the cluster.'}</strong> This is how things stood at{' '}
        <Time at={frozenAt} />. Retrying.
      </p>
      {loss === null && source.error && <code>{source.error}</code>}
    </Notice>
  );
}

const mostNamed = 4;

/** What was read once, is still on the screen, and is no longer kept current. */
export function StaleWatches({ spots, retrying }: { spots: BlindSpot[]; retrying: boolean }): ReactNode {
  const stale = spots.filter(({ staleSince }) => staleSince !== undefined);
  if (stale.length === 0) return null;
  const since = Math.min(...stale.flatMap(({ staleSince }) => staleSince ?? []));
  const names = stale.map(({ resource, namespace }) =>
    namespace ? `${resource} in ${namespace}` : resource,
  );
  return (
    <Notice tone="at-risk" icon={IconPlugConnectedX} testId="stale-watches">
      <details open={stale.length === 1}>
        <summary>
          <span role="alert">
            <strong>Out of date: {listOf(names, mostNamed)}.</strong> Last current at <Time at={since} />.
            {retrying && ' Retrying.'}
          </span>
        </summary>
        <ul>
          {stale.map(({ id, problem, remedy }) => (
            <li key={id}>
              <p>{problem}</p>
              {remedy && <Step step={remedy} />}
            </li>
          ))}
        </ul>
      </details>
    </Notice>
  );
}

export function SkewedClocks(): ReactNode {
  const nodes = useStream((view) => view.open?.detail?.skewedNodes);
  if (!nodes) return null;
  const clocks = nodes.map(
    ({ node, offsetMs }) =>
      `${node} is ${formatDuration(Math.abs(offsetMs))} ${offsetMs > 0 ? 'ahead' : 'behind'}`,
  );
  return (
    <Notice tone="unknown" icon={IconClockExclamation} testId="skewed-clocks">
      <p>
        <strong>The clock of {listOf(clocks, mostNamed)}.</strong> Times here are corrected for that, except
        those inside the text of log lines.
      </p>
    </Notice>
  );
}

export function BlindSpotsNotice({ spots }: { spots: BlindSpot[] }): ReactNode {
  const faults = spots.filter((spot) => !spot.outOfScope && spot.staleSince === undefined);
  const outOfScope = spots.filter((spot) => spot.outOfScope);
  const [first] = faults;
  return (
    <>
      {first && (
        <Notice tone="at-risk" icon={IconEyeOff} testId="blind-spots">
          <details open={faults.length === 1}>
            <summary>
              <strong>Part of the picture is missing:</strong> {first.problem}
              {faults.length > 1 && ` (and ${faults.length - 1} more)`}
            </summary>
            <ul>
              {faults.map((spot) => (
                <li key={spot.id}>
                  {faults.length > 1 && <strong>{spot.problem}</strong>}
                  <p>Hidden: {spot.hides}</p>
                  {spot.remedy && <Step step={spot.remedy} />}
                </li>
              ))}
            </ul>
          </details>
        </Notice>
      )}
      {outOfScope.length > 0 && (
        <Notice tone="unknown" icon={IconInfoCircle} testId="out-of-scope">
          <details>
            <summary>
              whyz is limited to some namespaces, so a few details from outside them are left out.
            </summary>
            <LeftOut spots={outOfScope} />
          </details>
        </Notice>
      )}
    </>
  );
}

/** Several resources can hide one thing, which is then said once. */
function LeftOut({ spots }: { spots: BlindSpot[] }): ReactNode {
  const resourcesFor = (hidden: string): string[] => [
    ...new Set(spots.filter(({ hides }) => hides === hidden).map(({ resource }) => resource)),
  ];
  return (
    <ul>
      {[...new Set(spots.map(({ hides }) => hides))].map((hidden) => (
        <li key={hidden}>
          {hidden} That takes list and watch on {listOf(resourcesFor(hidden).sort())}.
        </li>
      ))}
    </ul>
  );
}
