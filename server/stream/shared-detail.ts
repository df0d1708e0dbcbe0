import type { ControllerKey } from '../../lib/observations/key';
import type { LogEntry } from '../../lib/view/detail';
import type { Moment } from '../feed/feed';
import { Version } from './version';

/** A controller's detail and log at one moment, for all viewers who have it open with equal rights. */
export class SharedDetail {
  readonly version: Version;
  /** The attempt whose log goes with it. */
  readonly focus: string | null;
  private lines: LogEntry[] | undefined;
  private readonly tails = new Map<number, { text: string; count: number }>();

  constructor(
    private readonly moment: Moment,
    private readonly key: ControllerKey,
    attempt: string | null,
    earlier: SharedDetail | undefined,
  ) {
    const detail = moment.model.detail(key, attempt, moment.now);
    const version = new Version(detail);
    this.version = version.text === earlier?.version.text ? earlier.version : version;
    this.focus = detail?.focus?.id ?? null;
  }

  log(): LogEntry[] {
    return (this.lines ??= this.focus === null ? [] : this.moment.model.log(this.key, this.focus));
  }

  linesAfter(number: number): { text: string; count: number } {
    let tail = this.tails.get(number);
    if (!tail) {
      const lines = this.log().filter((line) => line.number > number);
      tail = { text: JSON.stringify(lines), count: lines.length };
      this.tails.set(number, tail);
    }
    return tail;
  }
}
