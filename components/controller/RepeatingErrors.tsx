import { useState, type ReactNode } from 'react';
import { plural } from '../../lib/text/format';
import type { ControllerDetail } from '../../lib/view/detail';
import { MoreButton } from '../shared/MoreButton';
import { Panel } from '../shared/Panel';
import { Time } from '../shared/zone';
import styles from './Answer.module.css';
import { LineLink } from './LineLink';

const errorsAtFirst = 3;

/** Names the objects that fail, whether or not that says anything about the controller. */
export function RepeatingErrors({ detail }: { detail: ControllerDetail }): ReactNode {
  const [all, setAll] = useState(false);
  const { repeatingErrors: errors, verdict, cause, focus } = detail;
  // A cause's evidence names them already.
  if (errors.length === 0 || cause) return null;
  return (
    <Panel
      title={errors.every(({ object }) => object) ? 'Objects that keep failing' : 'Errors that keep coming'}
      summary={verdict === 'healthy' && 'They do not point to a fault of the controller'}
      testId="repeating-errors"
    >
      <ul className={styles.evidence}>
        {errors
          .slice(0, all ? undefined : errorsAtFirst)
          .map(({ loop, object, error, count, lastAt, attempt, line }, index) => (
            <li key={index}>
              <p>
                {object && <code className={styles.object}>{object}</code>}
                <span>
                  {loop && `Loop ${loop} · `}
                  {plural(count, 'time')}, last at <Time at={lastAt} />
                </span>
                <LineLink line={line} attempt={attempt} focusId={focus?.id ?? null} />
              </p>
              <pre>{error}</pre>
            </li>
          ))}
      </ul>
      {errors.length > errorsAtFirst && (
        <MoreButton expanded={all} onToggle={() => setAll(!all)}>
          Show {errors.length - errorsAtFirst} more
        </MoreButton>
      )}
    </Panel>
  );
}
