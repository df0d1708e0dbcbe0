import { LogExcerpt } from '../../model/log-excerpt';
import type { LogLine } from '../../observations/readings';
import { truncate } from '../../text/format';
import { limits } from './limits';
import { RecordJoiner } from './pretty-json';
import type { Peeled } from '../formats/format';
import { createContextRedactor, redactAlone } from './secrets';

const mostBlanks = 20;
const mostRead = limits.lineChars + limits.lineMargin;

/** A slice keeps the whole chunk that it was cut from in memory, and a copy does not. */
function copyOf(text: string): string {
  return ` ${text}`.slice(1);
}

/** One container's lines, without prefixes, on their way into its log. */
export class ContainerLog {
  readonly excerpt = new LogExcerpt(redactAlone);
  isEmpty = true;
  cutLines = 0;
  private readonly redactInContext = createContextRedactor();
  private readonly records = new RecordJoiner((line) => this.append(line));
  private readonly partials = new Map<string, LogLine>();
  private blanks: LogLine[] = [];
  private lastNumber = 0;

  push(number: number, { text, at, channel, partial }: Peeled): void {
    const start = this.partials.get(channel);
    const line = start ?? { number, at, text };
    if (start) {
      if (start.text.length < mostRead) start.text += text;
      // The other channel got a line in between, and a log's numbers only rise.
      if (start.number < this.lastNumber) start.number = number;
      this.partials.delete(channel);
    }
    if (partial) this.partials.set(channel, line);
    else this.take(line);
  }

  end(): void {
    for (const line of this.partials.values())
      this.take({ ...line, number: Math.max(line.number, this.lastNumber + 1) });
    this.partials.clear();
    this.records.flush();
  }

  private take({ number, at, text }: LogLine): void {
    this.lastNumber = number;
    const isLong = text.length > limits.lineChars;
    if (isLong) this.cutLines += 1;
    const read = this.redactInContext(copyOf(text.slice(0, mostRead).trimEnd()));
    this.records.push({ number, at, text: isLong ? truncate(redactAlone(read), limits.lineChars) : read });
  }

  /** Blank lines count only between others, where they part the stacks of a dump. */
  private append(line: LogLine): void {
    if (line.text === '') {
      if (!this.isEmpty && this.blanks.length < mostBlanks) this.blanks.push(line);
      return;
    }
    if (this.blanks.length > 0) {
      for (const blank of this.blanks) this.excerpt.log.append(blank);
      this.blanks = [];
    }
    this.isEmpty = false;
    this.excerpt.log.append(line);
  }
}
