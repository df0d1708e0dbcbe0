import { IconBook } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Finding } from '../../lib/view/finding';
import { basePath } from '../shared/base-path';
import styles from './Causes.module.css';

/** Opens a new tab, so that it can be read beside the finding. */
export function CauseLink({ id }: Pick<Finding, 'id'>): ReactNode {
  return (
    <p className={styles.link}>
      <a href={`${basePath}/causes/#${id}`} target="_blank" rel="noreferrer" data-testid="cause-link">
        <IconBook size={14} aria-hidden /> More about <code>{id}</code>
      </a>
    </p>
  );
}
