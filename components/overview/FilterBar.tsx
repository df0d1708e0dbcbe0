import { Button } from '@mantine/core';
import { IconX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { causeLabels } from '../../lib/view/finding';
import { ExportButton } from '../shared/ExportButton';
import { SearchInput } from '../shared/SearchInput';
import { pushParams } from '../shared/url';
import { verdictLabels } from '../shared/verdict';
import type { Filter } from './filter';
import styles from './FilterBar.module.css';

function focusFirstRow(): void {
  document.querySelector<HTMLElement>('[data-key] > a')?.focus();
}

function Chip({ param, label }: { param: string; label: string }): ReactNode {
  return (
    <Button
      variant="default"
      size="xs"
      rightSection={<IconX size={12} />}
      aria-label={`Remove filter: ${label}`}
      onClick={() => pushParams({ [param]: null })}
    >
      {label}
    </Button>
  );
}

export function FilterBar({
  filter,
  onType,
  shown,
  total,
  surveyed,
}: {
  filter: Filter;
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
      {filter.verdict && <Chip param="verdict" label={`Verdict: ${verdictLabels[filter.verdict]}`} />}
      {filter.cause && <Chip param="cause" label={`Cause: ${causeLabels[filter.cause]}`} />}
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
