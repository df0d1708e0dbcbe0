import { NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Incident } from '../../lib/view/incident';
import { FilterChip } from '../shared/FilterChip';
import { findingLabels } from '../shared/findings';
import { SearchInput } from '../shared/SearchInput';
import { pushParams } from '../shared/url';
import styles from './Incidents.module.css';
import type { Filter } from './selection';

function focusFirstRow(): void {
  document.querySelector<HTMLElement>('[data-testid=incident] > a')?.focus();
}

export function Filters({
  filter,
  controller,
  incidents,
  onType,
}: {
  filter: Filter;
  controller: string | null;
  incidents: Incident[];
  onType: (text: string) => void;
}): ReactNode {
  const labels = new Map<string, string>(Object.entries(findingLabels));
  // The chosen cause may not occur in this range, and must still show.
  const causes = [
    ...new Set([...incidents.map(({ cause }) => cause.id), ...(filter.cause ? [filter.cause] : [])]),
  ]
    .map((value) => ({ value, label: labels.get(value) ?? value }))
    .sort((a, b) => a.label.localeCompare(b.label));
  return (
    <>
      {controller !== null && <FilterChip param="id" label={controller} />}
      <NativeSelect
        size="xs"
        aria-label="Filter by verdict"
        value={filter.verdict ?? ''}
        data={[
          { value: '', label: 'Any verdict' },
          { value: 'failing', label: 'Failing' },
          { value: 'at-risk', label: 'At risk' },
        ]}
        onChange={(event) => pushParams({ verdict: event.currentTarget.value })}
      />
      <NativeSelect
        className={styles.cause}
        size="xs"
        aria-label="Filter by cause"
        value={filter.cause ?? ''}
        data={[{ value: '', label: 'Any cause' }, ...causes]}
        onChange={(event) => pushParams({ cause: event.currentTarget.value })}
      />
      <SearchInput
        className={styles.search}
        label="Filter incidents"
        value={filter.text}
        onChange={onType}
        onEnter={focusFirstRow}
      />
    </>
  );
}
