import { createContext, useContext, useState, type ReactNode } from 'react';
import { plural } from '../../lib/text/format';
import type { Evidence, Finding } from '../../lib/view/finding';
import { CauseLink } from '../causes/CauseLink';
import { MoreButton } from '../shared/MoreButton';
import { Step } from '../shared/Step';
import { Time } from '../shared/zone';
import { useStream } from '../stream/hooks';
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

/** A list of which only the `first` items show until asked. */
function Part({
  title,
  as: List,
  className,
  first,
  noun,
  children,
}: {
  title: string;
  as: 'ol' | 'ul';
  className: string | undefined;
  first: number;
  noun: string;
  children: ReactNode[];
}): ReactNode {
  const [all, setAll] = useState(false);
  if (children.length === 0) return null;
  return (
    <div>
      <h3>{title}</h3>
      <List className={className}>{all ? children : children.slice(0, first)}</List>
      {children.length > first && (
        <MoreButton expanded={all} onToggle={() => setAll(!all)}>
          Show {plural(children.length - first, `more ${noun}`)}
        </MoreButton>
      )}
    </div>
  );
}

/** The steps come first, so that a phone's first screen holds them. */
export function FindingBody({
  finding,
  focusId,
  brief = false,
}: {
  /** `attempt` is the one whose log the evidence cites. */
  finding: Finding & { attempt: string | null };
  focusId: string | null;
  /** Folds all but the first step and the key evidence. */
  brief?: boolean;
}): ReactNode {
  const savedPlace = useContext(EvidencePlace);
  // A rollback that was right last night may do harm today.
  const isPast = useStream((view) => view.source?.past !== undefined) && savedPlace === null;
  const placeOf = (evidence: Evidence): ReactNode => {
    if (savedPlace) return savedPlace(evidence, finding.attempt);
    if (evidence.line === undefined || finding.attempt === null) return null;
    return <LineLink line={evidence.line} attempt={finding.attempt} focusId={focusId} />;
  };
  return (
    <>
      <div className={styles.body}>
        <Part
          title={isPast ? 'Next steps at that time' : 'Next steps'}
          as="ol"
          className={styles.steps}
          first={brief ? 1 : Infinity}
          noun="step"
        >
          {finding.nextSteps.map((step, index) => (
            <li key={index}>
              <Step step={step} />
            </li>
          ))}
        </Part>
        <Part title="Evidence" as="ul" className={styles.evidence} first={brief ? 2 : Infinity} noun="item">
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
        </Part>
      </div>
      <CauseLink id={finding.id} />
    </>
  );
}
