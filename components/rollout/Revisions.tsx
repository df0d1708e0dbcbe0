import type { ReactNode } from 'react';
import type { RevisionView, RolloutView } from '../../lib/view/rollout';
import { revisionName } from '../../lib/view/summary-rollout';
import { Tag } from '../shared/Tag';
import styles from './Rollout.module.css';

function Revision({
  revision,
  lastGood,
}: {
  revision: RevisionView;
  lastGood: RolloutView['lastGood'];
}): ReactNode {
  const { hash, wanted, images, pods, ready, failing } = revision;
  const good = lastGood.basis !== 'unknown' && lastGood.value.hash === hash ? lastGood : null;
  return (
    <li data-testid="revision" data-hash={hash}>
      <p className={styles.revisionHead}>
        <strong title={hash}>{revisionName(revision)}</strong>
        {wanted && <Tag>wanted</Tag>}
        {good?.basis === 'measured' && <Tag tone="healthy">last good</Tag>}
        {good?.basis === 'inferred' && <Tag>presumed good</Tag>}
        <span>
          {pods === 0 ? 'no pods' : `${ready}/${pods} Ready`}
          {failing > 0 && <b data-tone="failing"> · {failing} failing</b>}
        </span>
      </p>
      {images.map((image, index) => (
        <code key={index}>{image}</code>
      ))}
      {good && <small>{good.from}</small>}
    </li>
  );
}

export function Revisions({ rollout }: { rollout: RolloutView }): ReactNode {
  if (rollout.revisions.length === 0) return null;
  return (
    <ul className={styles.revisions} aria-label="Revisions">
      {rollout.revisions.map((revision) => (
        <Revision key={revision.hash} revision={revision} lastGood={rollout.lastGood} />
      ))}
    </ul>
  );
}
