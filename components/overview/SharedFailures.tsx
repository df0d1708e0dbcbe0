import { IconAffiliate } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import type { ControllerEntry } from '../../lib/view/entry';
import { sharedFailures, type SharedFailure } from '../../lib/view/shared-failures';
import { MoreButton } from '../shared/MoreButton';
import { Notice } from '../shared/Notice';
import { PageLink } from '../shared/PageLink';
import { controllerHref } from '../shared/url';
import styles from './SharedFailures.module.css';

const linksAtFirst = 8;

function Banner({ failure, entries }: { failure: SharedFailure; entries: ControllerEntry[] }): ReactNode {
  const [all, setAll] = useState(false);
  const keys = new Set(failure.keys);
  const members = entries.filter(({ key }) => keys.has(key));
  return (
    <Notice tone="failing" icon={IconAffiliate} testId="shared-failure">
      <strong>{failure.title}</strong>
      <p className={styles.links}>
        {members.slice(0, all ? undefined : linksAtFirst).map(({ key, namespace, name }) => (
          <PageLink key={key} href={controllerHref(key)}>
            {namespace}/{name}
          </PageLink>
        ))}
        {members.length > linksAtFirst && (
          <MoreButton expanded={all} onToggle={() => setAll(!all)}>
            {members.length - linksAtFirst} more
          </MoreButton>
        )}
      </p>
    </Notice>
  );
}

export function SharedFailures({ entries }: { entries: ControllerEntry[] }): ReactNode {
  return sharedFailures(entries).map((failure) => (
    <Banner key={failure.keys[0]} failure={failure} entries={entries} />
  ));
}
