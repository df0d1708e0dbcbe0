import type { RevisionFact, TemplateField } from '../observations/rollout';
import { measured, unknown, type Based } from '../view/basis';
import type { Change } from '../view/rollout';

function byName(fields: TemplateField[]): Map<string, TemplateField> {
  return new Map(fields.map((field) => [`${field.container}\n${field.what}`, field]));
}

/** A value stays with the flag before it. */
function settingsIn(args: string): string[] {
  return args.match(/-[^\s=]+ [^\s-]\S*|\S+/g) ?? [];
}

/** Of a long list of words, only those that the other list lacks. */
function onlyDifferent(what: string, own: string | undefined, other: string | undefined): string | null {
  if (own === undefined || other === undefined || what !== 'arguments') return own ?? null;
  const [mine, theirs] = [settingsIn(own), settingsIn(other)];
  const isReordered = mine.toSorted().join() === theirs.toSorted().join();
  return isReordered ? own : mine.filter((setting) => !theirs.includes(setting)).join(' ') || null;
}

export function changesBetween(
  before: RevisionFact | undefined,
  after: RevisionFact | undefined,
): Based<Change[]> {
  if (!before || !after) return unknown('There are no two revisions to compare.');
  const [was, is] = [byName(before.fields), byName(after.fields)];
  const changes = [...new Map([...is, ...was])].flatMap(([name, { container, what }]): Change[] => {
    const [from, to] = [was.get(name), is.get(name)];
    if (from?.value === to?.value) {
      return from?.digest === to?.digest
        ? []
        : [{ container, what, from: from?.value ?? null, to: 'another value' }];
    }
    const [dropped, added] = [
      onlyDifferent(what, from?.value, to?.value),
      onlyDifferent(what, to?.value, from?.value),
    ];
    // "Not set" would be untrue of a list that only grew or shrank.
    const verb = !from || !to || (dropped && added) ? '' : added ? ' added' : ' removed';
    return [{ container, what: `${what}${verb}`, from: dropped, to: added }];
  });
  return measured(changes, `the pod templates of revisions ${before.number} and ${after.number}`);
}

/** `kubectl rollout restart` makes a revision of its own, and undoing that only restarts the pods again. */
export function isOnlyRestarted({ value }: Based<Change[]>): boolean {
  return Boolean(value?.length && value.every(({ what }) => /^annotation \S*[/.]restartedAt$/.test(what)));
}
