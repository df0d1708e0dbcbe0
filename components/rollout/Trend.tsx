import type { ReactNode } from 'react';
import { formatDuration, plural } from '../../lib/text/format';
import type { TrendPoint } from '../../lib/view/rollout';
import { revisionName } from '../../lib/view/summary-rollout';
import { Panel } from '../shared/Panel';
import { nearShare } from '../shared/time';
import styles from './Trend.module.css';

const mostRevisions = 10;

function Bar({ share, text, near = false }: { share: number; text: string; near?: boolean }): ReactNode {
  return (
    <div className={styles.bar} data-tone={near ? 'at-risk' : 'unknown'} data-near={near}>
      <span>{text}</span>
      <div aria-hidden>
        <i style={{ width: `${Math.min(1, share) * 100}%` }} />
      </div>
    </div>
  );
}

function ShareBar({ share }: { share: number | undefined }): ReactNode {
  if (share === undefined) return 'not seen';
  const text = share < 0.005 ? '< 1%' : `${Math.round(share * 100)}%`;
  return <Bar share={share} text={text} near={share >= nearShare} />;
}

export function Trend({ trend }: { trend: TrendPoint[] }): ReactNode {
  if (trend.length < 2) return null;
  const points = trend.slice(-mostRevisions);
  const slowest = Math.max(1, ...points.map(({ startMs }) => startMs));
  const deadlines = [...new Set(points.flatMap((point) => point.deadlineShares.map(({ label }) => label)))];
  return (
    <Panel title="Starts across revisions" testId="trend" summary="Medians of the starts that succeeded">
      <table className={styles.trend}>
        <thead>
          <tr>
            <td />
            <th scope="col">Time to workers</th>
            {deadlines.map((label) => (
              <th key={label} scope="col">
                {label} used
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {points.map((point) => (
            <tr key={point.hash}>
              <th scope="row">
                {revisionName(point)} <small>({plural(point.starts, 'start')})</small>
              </th>
              <td>
                <Bar share={point.startMs / slowest} text={formatDuration(point.startMs)} />
              </td>
              {deadlines.map((label) => (
                <td key={label}>
                  <ShareBar share={point.deadlineShares.find((each) => each.label === label)?.share} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Panel>
  );
}
