import type { LogLine } from '../../observations/readings';
import { readJsonFields } from '../../parse/log/json';
import { limits } from './limits';
import { redactAlone } from './secrets';

const opens = /^\{\s{0,8}$/;
const closes = /^\},?\s{0,8}$/;
const member = /^\s*"|^\s+[-\d{}[\]tfn]|^\s*$/;
const hasMessage = /"(?:msg|message|error|err)":/;

/** Joins each pretty-printed JSON record into one line, which takes the number of its first. */
export class RecordJoiner {
  private held: LogLine[] = [];
  private size = 0;

  constructor(private readonly emit: (line: LogLine) => void) {}

  push(line: LogLine): void {
    if (this.held.length > 0) {
      if (closes.test(line.text)) return this.release(line);
      const fits = this.held.length < limits.recordLines && this.size < limits.lineChars;
      if (fits && member.test(line.text)) return this.hold(line);
      this.flush();
    }
    if (opens.test(line.text)) this.hold(line);
    else this.emit(line);
  }

  flush(): void {
    this.release(null);
  }

  private hold(line: LogLine): void {
    // Some secrets are known by their place in a line, which joining takes away.
    this.held.push({ ...line, text: redactAlone(line.text) });
    this.size += line.text.length;
  }

  private release(closing: LogLine | null): void {
    const lines = this.held;
    this.held = [];
    this.size = 0;
    const [first] = lines;
    if (!first) return;
    const body = lines.map(({ text }) => text.trim().replace(/^("[^"\\]{0,200}"): /, '$1:')).join('');
    const text = `${body.replace(/,$/, '')}}`;
    // A record that was cut short is still worth reading as one, once it has its message.
    if (readJsonFields(text) && (closing || hasMessage.test(text))) this.emit({ ...first, text });
    else for (const line of closing ? [...lines, closing] : lines) this.emit(line);
  }
}
