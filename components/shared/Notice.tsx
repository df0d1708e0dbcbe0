import type { Icon } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Verdict } from '../../lib/view/entry';
import styles from './Notice.module.css';

interface NoticeProps {
  tone: Verdict;
  icon: Icon;
  testId: string;
  children: ReactNode;
}

export function Notice({ tone, icon: NoticeIcon, testId, children }: NoticeProps): ReactNode {
  return (
    <div className={styles.notice} data-tone={tone} data-testid={testId}>
      <NoticeIcon size={16} aria-hidden />
      <div>{children}</div>
    </div>
  );
}
