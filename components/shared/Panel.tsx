import { useId, type ReactNode } from 'react';
import styles from './Panel.module.css';

interface PanelProps {
  title: string;
  /** The panel's finding in a few words. */
  summary?: ReactNode;
  actions?: ReactNode;
  testId?: string;
  /** The content runs to the panel's edges. */
  flush?: boolean;
  children: ReactNode;
}

export function Panel({ title, summary, actions, testId, flush = false, children }: PanelProps): ReactNode {
  const titleId = useId();
  return (
    <section className={styles.panel} aria-labelledby={titleId} data-testid={testId}>
      <header className={styles.header}>
        <h2 id={titleId}>{title}</h2>
        {summary && <span className={styles.summary}>{summary}</span>}
        {actions && <div className={styles.actions}>{actions}</div>}
      </header>
      <div className={flush ? undefined : styles.body}>{children}</div>
    </section>
  );
}

/** Stands in a panel that has nothing to draw. */
export function PanelNote({ children }: { children: ReactNode }): ReactNode {
  return <p className={styles.note}>{children}</p>;
}
