import { Button } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { IconX } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { causeLabels } from '../../lib/view/finding';
import { ExportButton } from '../shared/ExportButton';
import { SearchInput } from '../shared/SearchInput';
import { pushParams, replaceParams } from '../shared/url';
import { verdictLabels } from '../shared/verdict';
import type { Filter } from './filter';
import styles from './FilterBar.module.css';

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
  shown,
  total,
  surveyed,
}: {
  filter: Filter;
  shown: number;
  total: number;
  surveyed: boolean;
}): ReactNode {
  // The router reports a change a moment late, which would move the caret; the draft bridges that moment.
  const [draft, setDraft] = useState<string | null>(null);
  if (draft === filter.text) setDraft(null);
  useWindowEvent('popstate', () => setDraft(null));

  function type(text: string): void {
    setDraft(text);
    replaceParams({ q: text });
  }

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
        value={draft ?? filter.text}
        onChange={type}
      />
      <ExportButton />
    </div>
  );
}
