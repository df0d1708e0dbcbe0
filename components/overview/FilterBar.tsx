import { NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import { causeLabels, type CauseId } from '../../lib/view/finding';
import { countCauses } from '../shared/causes';
import { ExportButton } from '../shared/ExportButton';
import { FilterChip } from '../shared/FilterChip';
import { SearchInput } from '../shared/SearchInput';
import { pushParams } from '../shared/url';
import { verdictLabels } from '../shared/verdict';
import type { Filter } from './filter';
import styles from './FilterBar.module.css';

function focusFirstRow(): void {
  document.querySelector<HTMLElement>('[data-key] > a')?.focus();
}

function CauseSelect({ causes, chosen }: { causes: CauseId[]; chosen: CauseId | null }): ReactNode {
  // The chosen cause may be over by now, and must still show.
  const offered = new Set([...countCauses(causes).map(({ cause }) => cause), ...(chosen ? [chosen] : [])]);
  if (offered.size === 0) return null;
  return (
    <NativeSelect
      size="xs"
      aria-label="Filter by cause"
      value={chosen ?? ''}
      data={[
        { value: '', label: 'Any cause' },
        ...[...offered].map((value) => ({ value, label: causeLabels[value] })),
      ]}
      onChange={(event) => pushParams({ cause: event.currentTarget.value })}
    />
  );
}

export function FilterBar({
  filter,
  causes,
  onType,
  shown,
  total,
  surveyed,
}: {
  filter: Filter;
  /** Of each controller that has one now. */
  causes: CauseId[];
  onType: (text: string) => void;
  shown: number;
  total: number;
  surveyed: boolean;
}): ReactNode {
  return (
    <div className={styles.bar}>
      <h1>Controllers</h1>
      <span className={styles.count} role="status">
        {shown === total ? total : `${shown} of ${total}`}
        {!surveyed && ' · still examining their pods'}
      </span>
      {filter.verdict && <FilterChip param="verdict" label={`Verdict: ${verdictLabels[filter.verdict]}`} />}
      {filter.cause && <FilterChip param="cause" label={`Cause: ${causeLabels[filter.cause]}`} />}
      {filter.risky && <FilterChip param="risk" label="Restart risk" />}
      <CauseSelect causes={causes} chosen={filter.cause} />
      <SearchInput
        className={styles.search}
        label="Filter controllers"
        value={filter.text}
        onChange={onType}
        onEnter={focusFirstRow}
      />
      <ExportButton />
    </div>
  );
}
