import { IconBellOff } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Finding } from '../../lib/view/finding';
import { isCause } from '../shared/causes';
import { findingLabels } from '../shared/findings';
import { Tag } from '../shared/Tag';
import { VerdictIcon } from '../shared/verdict';
import styles from './Answer.module.css';
import { FindingBody } from './FindingBody';

export function Confidence({ finding }: { finding: Finding }): ReactNode {
  const hint =
    finding.confidence === 'certain'
      ? 'The evidence states this.'
      : 'The evidence points to this, but does not prove it.';
  return <Tag hint={hint}>{finding.confidence}</Tag>;
}

/** One line, which opens on the evidence and the next steps. */
export function FoldedFinding({
  finding,
  focusId,
}: {
  finding: Finding & { attempt: string | null };
  focusId: string | null;
}): ReactNode {
  const cause = isCause(finding.id);
  const kind = finding.ignored ? 'data-ignored' : cause ? 'data-cause' : 'data-warning';
  return (
    <details className={styles.warning} {...{ [kind]: finding.id }}>
      <summary>
        {finding.ignored ? (
          <IconBellOff size={14} color="var(--muted)" aria-hidden />
        ) : (
          <VerdictIcon verdict={cause ? 'failing' : 'at-risk'} size={14} />
        )}{' '}
        <strong>{findingLabels[finding.id]}.</strong> {finding.summary}{' '}
        {finding.ignored ? (
          <Tag hint="The team has accepted this with whyz/ignore, so it colours and alerts nothing.">
            ignored
          </Tag>
        ) : (
          <Confidence finding={finding} />
        )}
      </summary>
      <FindingBody finding={finding} focusId={focusId} />
    </details>
  );
}
