import { IconArrowDown } from '@tabler/icons-react';
import type { MouseEvent, ReactNode } from 'react';
import { hrefWith, pushParams } from '../shared/url';
import { revealLine } from './navigation';

export function LineLink({
  line,
  attempt,
  focusId,
}: {
  line: number;
  attempt: string;
  focusId: string | null;
}): ReactNode {
  const target = { attempt, line: String(line) };

  function follow(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    pushParams(target);
    // Another attempt's log reveals the line itself, once it has arrived.
    if (attempt === focusId) revealLine(line);
  }

  return (
    <a href={hrefWith(target)} onClick={follow} data-testid="evidence-link">
      Go to line {line} <IconArrowDown size={12} aria-hidden />
    </a>
  );
}
