import { IconEyeOff } from '@tabler/icons-react';
import { useId, type ReactNode } from 'react';
import type { Unknown } from '../../lib/view/basis';
import { Step } from '../shared/Step';
import styles from './ChartPanel.module.css';

interface ChartPanelProps {
  title: string;
  testId: string;
  /** The chart's finding in a few words. */
  summary?: ReactNode;
  actions?: ReactNode;
  /** Left out, the panel is one line. */
  children?: ReactNode;
}

/** A new run starts with nothing to draw. Were the panel to shrink, those below would jump at each restart. */
function holdHeight(panel: HTMLElement): () => void {
  const observer = new ResizeObserver(() => {
    // What is unfolded, or wrapped on a narrow screen, is no measure of a run.
    if (innerWidth >= 1200 && !panel.querySelector('[aria-expanded=true], [open]'))
      panel.style.setProperty('--held', `${panel.getBoundingClientRect().height}px`);
  });
  observer.observe(panel);
  return () => observer.disconnect();
}

/** Tighter than a `Panel`, so that three share a screen. */
export function ChartPanel({ title, testId, summary, actions, children }: ChartPanelProps): ReactNode {
  const titleId = useId();
  return (
    <section className={styles.panel} aria-labelledby={titleId} data-testid={testId} ref={holdHeight}>
      <header>
        <h2 id={titleId}>{title}</h2>
        <div className={styles.summary}>{summary}</div>
        {actions}
      </header>
      {children}
    </section>
  );
}

/** One line that says how to get a missing signal, or else why it is missing. It opens on the rest. */
export function NoSignal({
  title = 'Not visible',
  value: { why, remedy },
}: {
  title?: string;
  value: Unknown;
}): ReactNode {
  return (
    <details className={styles.noSignal} data-basis="unknown">
      <summary>
        <IconEyeOff size={14} aria-hidden />
        <span>
          {title}. {remedy?.text ?? why}
        </span>
      </summary>
      <p>{why}</p>
      {remedy && <Step step={remedy} />}
    </details>
  );
}
