import { isRoutine } from '../frameworks/read/routine';
import type { LogLine } from '../observations/readings';
import { fingerprint } from '../parse/log/problem';
import { parseLogLine } from '../parse/log/line';
import { KeptLog, type KeptLine } from './kept-log';

const limits = { statementEnds: 40, wordings: 200 };

/** The part of a log that reads as the whole does. History stores it, and saved text is imported as it. */
export class LogExcerpt {
  readonly log: KeptLog;
  /** The ends of each line's statement, and the line that closes it. */
  private readonly statements = new WeakMap<KeptLine, KeptLine[]>();
  private open: KeptLine[] = [];

  constructor(redact?: (text: string) => string) {
    this.log = new KeptLog(redact, (line) => {
      const isOpen = this.open[0]?.block?.kind !== 'routine';
      if ((isOpen || line.block === null) && this.open.push(line) > 2 * limits.statementEnds)
        this.open.splice(limits.statementEnds, 1);
      if (line.block !== null) this.open = [line];
      this.statements.set(line, this.open);
    });
  }

  lines(): LogLine[] {
    const kept = new Set(this.log.lines().flatMap((line) => [line, ...(this.statements.get(line) ?? [])]));
    return [...kept]
      .sort((a, b) => a.number - b.number)
      .map(({ number, at, text, repeats, firstAt, streak, origin, milestone }) => {
        const isError = origin !== null || milestone?.kind === 'source-failing';
        return { number, at, text, ...(isError && { tally: { repeats, firstAt, streak } }) };
      });
  }
}

/** With the first and last line of each wording that says nothing today, since a later release may know it. */
export function excerptToStore(lines: LogLine[]): Map<number, LogLine> {
  const excerpt = new LogExcerpt();
  const wordings = new Map<string, LogLine[]>();
  for (const line of lines) {
    excerpt.log.append(line);
    if (!isRoutine(line.text)) continue;
    const wording = fingerprint(parseLogLine(line.text, line.at));
    const [first = line] = wordings.get(wording) ?? [];
    if (first !== line || wordings.size < limits.wordings) wordings.set(wording, [first, line]);
  }
  return new Map([...[...wordings.values()].flat(), ...excerpt.lines()].map((line) => [line.number, line]));
}
