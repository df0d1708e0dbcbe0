import { IconHelpCircle, IconRefreshAlert } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { plural } from '../../lib/text/format';
import type { ControllerDetail } from '../../lib/view/detail';
import type { Unchecked } from '../../lib/view/entry';
import { causeLabels } from '../../lib/view/finding';
import { extentChecked, risksTitle } from '../../lib/view/summary-risks';
import { isCause } from '../shared/causes';
import { leadFinding } from '../shared/findings';
import { Panel, PanelNote } from '../shared/Panel';
import { Step } from '../shared/Step';
import { useStream } from '../stream/hooks';
import answerStyles from './Answer.module.css';
import { FindingBody } from './FindingBody';
import { Confidence } from './FoldedFinding';
import { goneAt } from './gone';
import styles from './RestartRisks.module.css';

function describeOutcome(detail: ControllerDetail): string {
  const { risks = [], ignored } = detail;
  const extent = extentChecked(detail);
  if (risks.length > 0) return `${plural(risks.length, 'risk')} found`;
  if (extent === 'none') return 'Not checked';
  const found = extent === 'all' ? 'No risk found' : 'No risk found in what could be checked';
  // An accepted risk is listed with the answer, and is a risk still.
  return ignored.some(({ id }) => isCause(id)) ? `${found}, leaving aside what whyz/ignore accepts` : found;
}

function UncheckedFold({ unchecked }: { unchecked: Unchecked[] }): ReactNode {
  if (unchecked.length === 0) return null;
  return (
    <details className={answerStyles.warning} data-testid="unchecked">
      <summary className={styles.quiet}>
        <IconHelpCircle size={14} aria-hidden /> {plural(unchecked.length, 'thing')} could not be checked
      </summary>
      <ul className={styles.unchecked}>
        {unchecked.map(({ id, why, remedy }, index) => (
          <li key={index}>
            <p>
              {id && <span className={styles.missed}>Not ruled out: {causeLabels[id]}</span>}
              {why}
            </p>
            {remedy && <Step step={remedy} />}
          </li>
        ))}
      </ul>
    </details>
  );
}

/** What a start would fail with. It stays folded while something is wrong already. */
export function RestartRisks({ detail }: { detail: ControllerDetail }): ReactNode {
  const isPast = useStream((view) => view.source?.past !== undefined);
  if (goneAt(detail) !== undefined) return null;
  const { risks = [], unchecked = [], focus } = detail;
  const title = risksTitle(isPast);
  if (risks.length === 0 && unchecked.length === 0) {
    return (
      <Panel title={title} testId="restart-risks">
        <PanelNote>{describeOutcome(detail)}</PanelNote>
      </Panel>
    );
  }
  return (
    <Panel title={title} summary={describeOutcome(detail)} testId="restart-risks" flush>
      <div className={styles.rows}>
        {risks.map((risk, index) => (
          <details
            key={`${risk.id} ${index}`}
            className={answerStyles.warning}
            data-risk={risk.id}
            open={index === 0 && !leadFinding(detail)}
          >
            <summary>
              <IconRefreshAlert size={14} color="var(--at-risk)" aria-hidden />{' '}
              <strong>{causeLabels[risk.id]}.</strong> {risk.summary} <Confidence finding={risk} />
            </summary>
            <FindingBody finding={risk} focusId={focus?.id ?? null} />
          </details>
        ))}
        <UncheckedFold unchecked={unchecked} />
      </div>
    </Panel>
  );
}
