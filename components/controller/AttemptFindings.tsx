import type { ReactNode } from 'react';
import type { AttemptSummary } from '../../lib/view/detail';
import { Panel } from '../shared/Panel';
import { FoldedFinding } from './FoldedFinding';

/** What was found in the chosen attempt, which may differ from what is wrong now. */
export function AttemptFindings({ attempt }: { attempt: AttemptSummary }): ReactNode {
  const findings = [...(attempt.cause ? [attempt.cause] : []), ...attempt.warnings];
  if (findings.length === 0) return null;
  return (
    <Panel
      title={`Found in run ${attempt.restart + 1}`}
      summary={attempt.pod}
      testId="attempt-findings"
      flush
    >
      {findings.map((finding, index) => (
        <FoldedFinding
          key={`${attempt.id} ${finding.id} ${index}`}
          finding={{ ...finding, attempt: attempt.id }}
          focusId={attempt.id}
        />
      ))}
    </Panel>
  );
}
