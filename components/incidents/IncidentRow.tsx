import type { ReactNode } from 'react';
import type { Incident, IncidentEnding } from '../../lib/view/incident';
import { revisionName } from '../../lib/view/summary-rollout';
import { findingLabels } from '../shared/findings';
import { PageLink } from '../shared/PageLink';
import { Tag } from '../shared/Tag';
import { formatSeconds, formatTime } from '../shared/time';
import { controllerHref } from '../shared/url';
import { VerdictIcon } from '../shared/verdict';
import { Time, useZone } from '../shared/zone';
import styles from './IncidentList.module.css';
import { isUnderWay, spanOf } from './span';

const mostChanges = 3;

function Ending({ ending: { how, summary, changes } }: { ending: IncidentEnding }): ReactNode {
  return (
    <div className={styles.ending}>
      <p>
        {how !== 'unobserved' && <strong>Ended: </strong>}
        {summary}
      </p>
      {changes.slice(0, mostChanges).map(({ container, what, from, to }, index) => (
        <p key={index} className={styles.change}>
          {what}
          {container && ` (${container})`}: {from === null ? 'not set' : <code>{from}</code>} →{' '}
          {to === null ? 'not set' : <code>{to}</code>}
        </p>
      ))}
      {changes.length > mostChanges && <p>and {changes.length - mostChanges} more</p>}
    </div>
  );
}

function When({ incident, now }: { incident: Incident; now: number }): ReactNode {
  const { zone } = useZone();
  const { from, to } = spanOf(incident, now);
  const { beganUnobserved, ending, failingUntil, notReconcilingMs } = incident;
  const underWay = isUnderWay(incident, now);
  const endUnseen = !underWay && (incident.to === null || ending?.how === 'unobserved');
  const dayOf = (at: number): string => formatTime(at, zone, 'day').slice(0, 5);
  return (
    <div className={styles.when}>
      <p>
        {underWay && <Tag tone={failingUntil === undefined ? incident.verdict : 'at-risk'}>not over</Tag>}{' '}
        <strong>
          {(beganUnobserved || endUnseen) && 'at least '}
          {formatSeconds(to - from)}
        </strong>
      </p>
      <small>
        {beganUnobserved ? 'first seen ' : underWay && 'since '}
        {dayOf(from)} <Time at={from} />
        {!underWay && (
          <>
            {endUnseen ? ', last seen ' : ' to '}
            {dayOf(to) !== dayOf(from) && `${dayOf(to)} `}
            <Time at={to} />
          </>
        )}
      </small>
      {failingUntil !== undefined && <small>only at risk after {formatSeconds(failingUntil - from)}</small>}
      {notReconcilingMs > 0 && <small>nothing reconciled for {formatSeconds(notReconcilingMs)}</small>}
    </div>
  );
}

export function IncidentRow({ incident, now }: { incident: Incident; now: number }): ReactNode {
  const { key, namespace, name, verdict, cause, revision, ending, worstAt } = incident;
  const label = findingLabels[cause.id];
  return (
    <li data-testid="incident" data-key={key} data-verdict={verdict} data-cause={cause.id}>
      <PageLink href={controllerHref(key)} at={worstAt} className={styles.row}>
        <VerdictIcon verdict={verdict} size={18} labelled />
        <div className={styles.identity} title={key}>
          <strong>{name}</strong>
          <small>
            {namespace}
            {revision && ` · ${revisionName(revision)}`}
          </small>
        </div>
        <div className={styles.what}>
          <p>
            <strong>{label}</strong>
            {cause.summary.startsWith(label) ? cause.summary.slice(label.length) : `. ${cause.summary}`}{' '}
            {cause.confidence === 'likely' && <Tag>likely</Tag>}
          </p>
          {ending && <Ending ending={ending} />}
        </div>
        <When incident={incident} now={now} />
      </PageLink>
    </li>
  );
}
