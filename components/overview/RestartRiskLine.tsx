import { IconChevronRight, IconRefreshAlert } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { ControllerEntry } from '../../lib/view/entry';
import { hasRisk } from '../../lib/view/summary-risks';
import { PageLink } from '../shared/PageLink';
import { Tag } from '../shared/Tag';
import { useStream } from '../stream/hooks';
import styles from './ControllerList.module.css';

const namesShown = 12;

export function RestartRiskLine({ entries }: { entries: ControllerEntry[] }): ReactNode {
  const isPast = useStream((view) => view.source?.past !== undefined);
  const risky = entries.filter(hasRisk);
  if (risky.length === 0) return null;
  const likely = risky.filter(({ risks }) => risks?.every(({ confidence }) => confidence === 'likely'));
  return (
    <div className={styles.list}>
      <PageLink href="/?risk=any" className={styles.fold} data-testid="restart-risk-line">
        <IconRefreshAlert size={18} color="var(--at-risk)" aria-hidden />
        <strong>
          {risky.length} would not {isPast ? 'have survived' : 'survive'} a restart
        </strong>
        {likely.length > 0 && (
          <Tag hint="The evidence points to this, but does not prove it.">
            {likely.length < risky.length && `${likely.length} `}likely
          </Tag>
        )}
        <span className={styles.names}>
          {risky
            .slice(0, namesShown)
            .map(({ name }) => name)
            .join(', ')}
          {risky.length > namesShown && ', …'}
        </span>
        <IconChevronRight size={16} className={styles.chevron} aria-hidden />
      </PageLink>
    </div>
  );
}
