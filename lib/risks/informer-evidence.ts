import { evidence, logEvidence } from '../rules/kit/evidence';
import type { Evidence } from '../view/finding';
import type { Prospect } from './risk';

/** What shows that it watches the kind. */
export function informerEvidence({ lastStart, attempts, needs }: Prospect, source: string): Evidence {
  const line = (lastStart ?? attempts[0])?.lines.find(
    ({ milestone }) => milestone && 'source' in milestone && milestone.source === source,
  );
  if (line) return logEvidence(line, `It has an informer for ${source}`);
  return needs.kinds.some((kind) => kind.source === source)
    ? evidence('inferred', `It has an informer for ${source}`)
    : evidence('cluster', `Its roles let it watch ${source} now, and it would be left with no kind to watch`);
}
