import { useSyncExternalStore } from 'react';
import { createStore } from '../shared/store';
import type { Analysis, ExplainRequest, ReadProgress } from './analyse';

/** All that the screen holds. It is in the tab's memory alone, and outlives a visit to another page. */
export interface Kept {
  files: ExplainRequest['files'];
  text: string;
  firstWork: string;
  analysis:
    { stage: 'idle' } | { stage: 'reading'; progress: ReadProgress | null } | ({ stage: 'done' } & Analysis);
  chosenKey: string | null;
}

export const nothingKept: Kept = {
  files: [],
  text: '',
  firstWork: '',
  analysis: { stage: 'idle' },
  chosenKey: null,
};
const { read, subscribe, publish } = createStore(nothingKept);

export function keep(changes: Partial<Kept>): void {
  publish({ ...read(), ...changes });
}

export function useKept<Name extends keyof Kept>(name: Name): Kept[Name] {
  return useSyncExternalStore(
    subscribe,
    () => read()[name],
    () => nothingKept[name],
  );
}
