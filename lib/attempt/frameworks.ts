import type { Framework } from '../frameworks/read/framework';
import type { KeptLine } from '../model/kept-log';

/** The frameworks that its log gives away. */
export function frameworksOf({ lines }: { lines: KeptLine[] }): Framework[] {
  const found = new Set<Framework>();
  for (const { framework } of lines) if (framework) found.add(framework);
  return [...found];
}

export function electionTraitsOf(facts: { lines: KeptLine[] }): NonNullable<Framework['election']> {
  return frameworksOf(facts).find(({ election }) => election)?.election ?? {};
}
