import { controllerKey, type ControllerKey } from '../../../lib/observations/key';
import type { Observation } from '../../../lib/observations/observation';
import { plural } from '../../../lib/text/format';
import type { ControllerEntry } from '../../../lib/view/entry';
import type { LiveFeed } from '../../feed/live-feed';
import { wantsColour, type Invocation } from '../invocation';
import { Page } from '../page';
import { writeAnswer, writeInBrief, writeInFull } from './entry-text';

const eraseLine = '\r\u001b[K';

function gistOf({ verdict, cause, warnings }: ControllerEntry): string {
  return [verdict, cause?.id, ...warnings.map(({ id }) => id)].join();
}

/** Prints each failing controller as soon as it has been examined, and on a terminal how far the others are. */
export class AsKnown {
  private readonly printed = new Map<ControllerKey, string>();
  private readonly found = new Map<ControllerKey, { namespace: string; lacksPods: boolean }>();
  private readonly examined = new Set<string>();
  private readonly showsProgress: boolean;

  constructor(
    private readonly feed: LiveFeed,
    private readonly invocation: Invocation,
    private readonly printsEntries: boolean,
  ) {
    this.showsProgress = invocation.isErrorTerminal === true && invocation.env.TERM !== 'dumb';
    this.showProgress('Looking for controllers…');
  }

  note(observation: Observation): void {
    if (observation.type !== 'workload') return;
    const { namespace, ready, desired } = observation.workload;
    this.found.set(controllerKey(observation.workload), { namespace, lacksPods: ready < desired });
  }

  noteExamined(namespace: string): void {
    this.examined.add(namespace);
    const found = [...this.found];
    const isBrief = found.filter(([, { lacksPods }]) => lacksPods).length > 1 || this.printed.size > 0;
    for (const [key, each] of this.printsEntries ? found : [])
      if (each.namespace === namespace) this.print(key, isBrief);
    const done = found.filter(([, each]) => this.examined.has(each.namespace)).length;
    if (found.length > 0) this.showProgress(`Examined ${done} of ${plural(found.length, 'controller')}…`);
  }

  /** Whether it was printed as it now stands. */
  has(entry: ControllerEntry): boolean {
    return this.printed.get(entry.key) === gistOf(entry);
  }

  /** Takes back what has stopped failing since it was printed. */
  retract(): void {
    for (const key of this.printed.keys()) {
      if (this.feed.standing(key)?.entry.verdict === 'failing') continue;
      const page = new Page(wantsColour(this.invocation));
      page.prose('', `${key} has stopped failing since it was printed above.`, 'yellow');
      page.gap();
      this.invocation.out(page.toString());
    }
  }

  eraseProgress(): void {
    this.showProgress('');
  }

  private print(key: ControllerKey, isBrief: boolean): void {
    const entry = this.feed.standing(key)?.entry;
    if (entry?.verdict !== 'failing' || this.has(entry)) return;
    const { model, now } = this.feed.current();
    const page = new Page(wantsColour(this.invocation));
    writeAnswer(page, entry);
    (isBrief ? writeInBrief : writeInFull)(page, entry, model.detail(key, null, now), now);
    page.gap();
    this.eraseProgress();
    this.invocation.out(page.toString());
    this.printed.set(key, gistOf(entry));
  }

  private showProgress(text: string): void {
    if (this.showsProgress) this.invocation.err(eraseLine + text);
  }
}
