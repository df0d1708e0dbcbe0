import { IconEyeOff, IconTrash } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { ControllerDetail } from '../../lib/view/detail';
import { Notice } from '../shared/Notice';
import { PageLink } from '../shared/PageLink';
import { incidentsHref } from '../shared/url';
import { Time } from '../shared/zone';
import { goneAt } from './gone';

export function GoneNotice({ detail }: { detail: ControllerDetail }): ReactNode {
  const at = goneAt(detail);
  if (at === undefined) return null;
  const isDeleted = detail.deletedAt !== undefined;
  return (
    <Notice tone="at-risk" icon={isDeleted ? IconTrash : IconEyeOff} testId="gone-notice">
      <p>
        <strong>
          {isDeleted
            ? 'This workload was deleted.'
            : 'whyz no longer watches this workload, which may still exist.'}
        </strong>{' '}
        {isDeleted ? 'whyz saw that it was gone at' : 'It stopped at'} <Time at={at} precision="full" />, and
        this page is how it stood then.{' '}
        <PageLink href={incidentsHref(detail.key)}>See its incidents</PageLink>
      </p>
    </Notice>
  );
}
