import { createContext, useContext, useState, type ReactNode } from 'react';

export interface Cursor {
  /** Along the axis, from 0 to 1. */
  share: number;
  /** The chart under the pointer, which shows the tooltip. */
  owner: string;
}

// Two contexts, so that a moving pointer renders the cursor lines and not the charts.
const CursorContext = createContext<Cursor | null>(null);
const MoveContext = createContext<(update: (cursor: Cursor | null) => Cursor | null) => void>(
  () => undefined,
);

export function CursorProvider({ children }: { children: ReactNode }): ReactNode {
  const [cursor, move] = useState<Cursor | null>(null);
  return (
    <MoveContext value={move}>
      <CursorContext value={cursor}>{children}</CursorContext>
    </MoveContext>
  );
}

export function useCursor(): Cursor | null {
  return useContext(CursorContext);
}

export function useMoveCursor(): (update: (cursor: Cursor | null) => Cursor | null) => void {
  return useContext(MoveContext);
}
