import { Kbd, TextInput } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { useRef, type ReactNode } from 'react';

interface SearchInputProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  onEnter?: () => void;
  className?: string;
}

function takesText(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches('textarea, input:not([type=range], [type=radio])');
}

/** A page's one search box: `/` focuses it and Escape clears it. */
export function SearchInput({ label, value, onChange, onEnter, className }: SearchInputProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  // Matched by character, since many keyboards need Shift for a slash.
  useWindowEvent('keydown', (event) => {
    if (event.key !== '/' || event.ctrlKey || event.metaKey || takesText(event.target)) return;
    event.preventDefault();
    input.current?.focus();
  });
  return (
    <TextInput
      ref={input}
      className={className}
      size="xs"
      aria-label={label}
      aria-keyshortcuts="/"
      placeholder={label}
      spellCheck={false}
      autoComplete="off"
      value={value}
      styles={{ input: { background: 'var(--surface)' } }}
      leftSection={<IconSearch size={14} aria-hidden />}
      rightSection={
        value === '' && (
          <Kbd size="xs" aria-hidden>
            /
          </Kbd>
        )
      }
      onChange={(event) => onChange(event.currentTarget.value)}
      onKeyDown={(event) => {
        if (event.key === 'Escape') onChange('');
        if (event.key === 'Enter') onEnter?.();
      }}
    />
  );
}
