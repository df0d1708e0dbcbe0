import type { ReactNode } from 'react';
import type { Verdict } from '../../lib/view/entry';
import styles from './Tag.module.css';

export function Tag({
  tone = 'unknown',
  hint,
  children,
}: {
  tone?: Verdict | 'past';
  hint?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <span className={styles.tag} data-tone={tone} title={hint}>
      {children}
    </span>
  );
}

export function ReadinessTag(): ReactNode {
  return <Tag hint="It is Ready and stable, but whyz could not see its cache sync.">judged by readiness</Tag>;
}
