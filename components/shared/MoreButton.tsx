import type { ReactNode } from 'react';
import styles from './MoreButton.module.css';

/** Says that a list was cut short, and opens or folds the rest. */
export function MoreButton({
  expanded,
  onToggle,
  children,
}: {
  expanded: boolean;
  onToggle: () => void;
  children: ReactNode;
}): ReactNode {
  return (
    <button type="button" className={styles.more} aria-expanded={expanded} onClick={onToggle}>
      {expanded ? 'Show fewer' : children}
    </button>
  );
}
