import { useWindowEvent } from '@mantine/hooks';
import { useSearchParams } from 'next/navigation';
import { useState } from 'react';
import { replaceParams } from './url';

export type TextState = [text: string, setText: (text: string) => void];

/** The text of a search box, kept in the URL. */
export function useTextParam(name: string): TextState {
  const inUrl = useSearchParams().get(name) ?? '';
  // The router reports a change a moment late, which would move the caret; the draft bridges that moment.
  const [draft, setDraft] = useState<string | null>(null);
  const isOvertaken = draft !== null && draft !== (new URLSearchParams(location.search).get(name) ?? '');
  if (draft === inUrl || isOvertaken) setDraft(null);
  useWindowEvent('popstate', () => setDraft(null));

  function type(text: string): void {
    setDraft(text);
    replaceParams({ [name]: text });
  }

  return [draft ?? inUrl, type];
}
