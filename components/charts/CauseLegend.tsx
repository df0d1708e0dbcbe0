import type { ReactNode } from 'react';
import { causeLabels, type CauseId } from '../../lib/view/finding';
import { causeColour } from '../shared/causes';
import { Swatch } from './parts';
import styles from './parts.module.css';

interface CauseLegendProps {
  counts: { cause: CauseId; count: number }[];
  chosen?: CauseId | null;
  /** Makes each cause a button. */
  onChoose?: (cause: CauseId) => void;
}

export function CauseLegend({ counts, chosen, onChoose }: CauseLegendProps): ReactNode {
  return (
    <ul className={styles.legend} aria-label="Causes">
      {counts.map(({ cause, count }) => {
        const content = (
          <>
            <Swatch colour={causeColour(cause)} /> {causeLabels[cause]} <b>{count}</b>
          </>
        );
        return (
          <li key={cause} data-legend={cause}>
            {onChoose ? (
              <button type="button" aria-pressed={cause === chosen} onClick={() => onChoose(cause)}>
                {content}
              </button>
            ) : (
              <span>{content}</span>
            )}
          </li>
        );
      })}
    </ul>
  );
}
