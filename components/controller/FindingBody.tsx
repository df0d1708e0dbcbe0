import { createContext, useContext, type ReactNode } from 'react';
import type { Evidence, Finding } from '../../lib/view/finding';
import { CauseLink } from '../causes/CauseLink';
import { Step } from '../shared/Step';
import { Time } from '../shared/zone';
import styles from './Answer.module.css';
import { LineLink } from './LineLink';

const sourceLabels: Record<Evidence['source'], string> = {
  inferred: 'Inferred by whyz',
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

/** Draws where evidence from saved text stands. Such text has files, and its names must stay out of the URL. */
export const EvidencePlace = createContext<
  ((evidence: Evidence, attempt: string | null) => ReactNode) | null
>(null);

/** The steps come first, so that a phone's first screen holds them. */
export function FindingBody({
  finding,
  focusId,
}: {
  /** `attempt` is the one whose log the evidence cites. */
  finding: Finding & { attempt: string | null };
  focusId: string | null;
}): ReactNode {
  const savedPlace = useContext(EvidencePlace);
  const placeOf = (evidence: Evidence): ReactNode => {
    if (savedPlace) return savedPlace(evidence, finding.attempt);
    if (evidence.line === undefined || finding.attempt === null) return null;
    return <LineLink line={evidence.line} attempt={finding.attempt} focusId={focusId} />;
  };
  return (
    <>
      <div className={styles.body}>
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
        {finding.evidence.length > 0 && (
          <div>
            <h3>Evidence</h3>
            <ul className={styles.evidence}>
              {finding.evidence.map((evidence, index) => (
                <li key={index}>
                  <p>
                    <span>
                      {sourceLabels[evidence.source]}
                      {evidence.at !== undefined && (
                        <>
                          {' '}
                          · <Time at={evidence.at} />
                        </>
                      )}
                    </span>
                    {placeOf(evidence)}
                  </p>
                  <pre title={evidence.text}>{evidence.text}</pre>
                </li>
              ))}
            </ul>
          </div>
        )}
      </div>
      <CauseLink id={finding.id} />
    </>
  );
}
