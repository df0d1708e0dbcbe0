import { IconArrowDown } from '@tabler/icons-react';
import type { MouseEvent, ReactNode } from 'react';
import type { Evidence, Finding } from '../../lib/view/finding';
import { Step } from '../shared/Step';
import { hrefWith, pushParams } from '../shared/url';
import { Time } from '../shared/zone';
import styles from './Answer.module.css';
import { revealLine } from './navigation';

const sourceLabels: Record<Evidence['source'], string> = {
  log: 'Log',
  status: 'Pod status',
  event: 'Event',
  readyz: '/readyz',
  metrics: 'Metrics',
  stack: 'Stack',
  node: 'Node',
  lease: 'Lease',
  cluster: 'Cluster',
};

function LineLink({
  line,
  attempt,
  focusId,
}: {
  line: number;
  attempt: string;
  focusId: string | null;
}): ReactNode {
  const target = { attempt, line: String(line) };

  function follow(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    pushParams(target);
    // Another attempt's log reveals the line itself, once it has arrived.
    if (attempt === focusId) revealLine(line);
  }

  return (
    <a href={hrefWith(target)} onClick={follow} data-testid="evidence-link">
      Go to line {line} <IconArrowDown size={12} aria-hidden />
    </a>
  );
}

export function FindingBody({
  finding,
  focusId,
}: {
  /** `attempt` is the one whose log the evidence cites. */
  finding: Finding & { attempt: string | null };
  focusId: string | null;
}): ReactNode {
  return (
    <div className={styles.body}>
      {finding.evidence.length > 0 && (
        <div>
          <h3>Evidence</h3>
          <ul className={styles.evidence}>
            {finding.evidence.map(({ source, text, line, at }, index) => (
              <li key={index}>
                <p>
                  <span>
                    {sourceLabels[source]}
                    {at !== undefined && (
                      <>
                        {' '}
                        · <Time at={at} />
                      </>
                    )}
                  </span>
                  {line !== undefined && finding.attempt !== null && (
                    <LineLink line={line} attempt={finding.attempt} focusId={focusId} />
                  )}
                </p>
                <pre title={text}>{text}</pre>
              </li>
            ))}
          </ul>
        </div>
      )}
      {finding.nextSteps.length > 0 && (
        <div>
          <h3>Next steps</h3>
          <ol className={styles.steps}>
            {finding.nextSteps.map((step, index) => (
              <li key={index}>
                <Step step={step} />
              </li>
            ))}
          </ol>
        </div>
      )}
    </div>
  );
}
