import { useWindowEvent } from '@mantine/hooks';
import { useSearchParams } from 'next/navigation';
import { useRef, useState } from 'react';
import { pushParams, replaceParams } from './url';

export type TextState = [text: string, setText: (text: string) => void];

/** The text of a search box, kept in the URL. */
export function useTextParam(name: string): TextState {
  const inUrl = useSearchParams().get(name) ?? '';
  // The router reports a change a moment late, which would move the caret; the draft bridges that moment.
  const [draft, setDraft] = useState<string | null>(null);
  const isOvertaken = draft !== null && draft !== (new URLSearchParams(location.search).get(name) ?? '');
  if (draft === inUrl || isOvertaken) setDraft(null);
  /** The address that the last keystroke left. */
  const typedAt = useRef<string | null>(null);
  useWindowEvent('popstate', () => {
    typedAt.current = null;
    setDraft(null);
  });
  const shown = draft ?? inUrl;

  function type(text: string): void {
    // A run of keystrokes is one step for Back. Clearing the box, or a paste, is another.
    const continues = typedAt.current === location.href && Math.abs(text.length - shown.length) <= 1;
    setDraft(text);
    (continues ? replaceParams : pushParams)({ [name]: text });
    typedAt.current = location.href;
  }

  return [shown, type];
}
