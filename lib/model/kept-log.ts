import type { LogLine } from '../observations/readings';
import { parseLogLine } from '../parse/log/line';
import { readMilestone } from '../parse/log/milestones';
import type { LogRecord, Milestone } from '../parse/log/record';

export interface KeptLine extends LogLine {
  record: LogRecord;
  milestone: Milestone | null;
  /** Part of the stack that a logger appends to each error. */
  trace: boolean;
  /** How often a complaint like this one had been logged by this line, and when first. */
  repeats: number;
  firstAt: number | null;
}

const limits = { head: 150, tail: 150, milestones: 600, complaints: 100, dump: 1500 };

const startsDump = /^(?:panic: |fatal error: |SIG[A-Z]{3,4}: )/;
const soundsBad = /error|fail|fatal|forbidden|unable|cannot|denied|refused|exception/i;

const goFrame = /^(?:\t\S{1,500}:\d{1,9}(?: |$)|[\w./-]{1,300}\.[\w(]\S{0,300}(?:\(.{0,400}\))?$)/;

export function isComplaint(record: LogRecord): boolean {
  if (record.encoding === 'plain' && goFrame.test(record.message)) return false;
  if (record.level === 'error' || record.level === 'fatal' || record.level === 'warning') return true;
  return record.error !== null || (record.level === null && soundsBad.test(record.message));
}

/** Lines that differ only in their numbers and ids are the same complaint. */
function fingerprint(record: LogRecord): string {
  return `${record.message} ${record.error ?? ''}`.slice(0, 600).replace(/[\da-f]{8,}|\d+/g, '#');
}

/** The bounded part of a run's log: its start, its milestones and complaints, and its end. */
export class KeptLog {
  private readonly head: KeptLine[] = [];
  private readonly tail: KeptLine[] = [];
  private readonly milestones: KeptLine[] = [];
  private readonly complaints = new Map<string, { first: KeptLine; last: KeptLine }>();
  private dump: KeptLine[] = [];
  private merged: KeptLine[] | null = [];
  private lastNumber = 0;
  private mayTrace = false;

  append(line: LogLine): void {
    if (line.number <= this.lastNumber) return;
    this.lastNumber = line.number;
    this.merged = null;
    const record = parseLogLine(line.text, line.at);
    const at = line.at ?? record.time;
    const trace = this.mayTrace && record.encoding === 'plain' && goFrame.test(record.message);
    this.mayTrace = trace || record.encoding === 'zap-console';
    const kept: KeptLine = {
      ...line,
      at,
      record,
      trace,
      milestone: readMilestone(record),
      repeats: 1,
      firstAt: at,
    };

    if (this.head.length < limits.head) this.head.push(kept);
    else if (this.tail.push(kept) > limits.tail) this.tail.shift();

    if (kept.milestone?.kind === 'probe-echo') return;
    if (kept.milestone && kept.milestone.kind !== 'source-failing') this.keepMilestone(kept);
    else if (kept.milestone || isComplaint(record)) this.keepComplaint(kept);
    this.keepDump(kept);
  }

  /** In order. The same array is returned until a line is added. */
  lines(): KeptLine[] {
    if (this.merged) return this.merged;
    const complaints = [...this.complaints.values()].flatMap(({ first, last }) => [first, last]);
    const all = new Set([...this.head, ...this.milestones, ...complaints, ...this.dump, ...this.tail]);
    return (this.merged = [...all].sort((a, b) => a.number - b.number));
  }

  private keepMilestone(line: KeptLine): void {
    if (this.milestones.length < limits.milestones) this.milestones.push(line);
  }

  private keepComplaint(line: KeptLine): void {
    const key = fingerprint(line.record);
    const earlier = this.complaints.get(key);
    if (earlier) {
      line.repeats = earlier.last.repeats + 1;
      line.firstAt = earlier.first.at;
    }
    // Re-inserting keeps the map in order of last sighting, so the stalest complaint goes first.
    this.complaints.delete(key);
    this.complaints.set(key, { first: earlier?.first ?? line, last: line });
    const [stalest] = this.complaints.keys();
    if (this.complaints.size > limits.complaints && stalest !== undefined) this.complaints.delete(stalest);
  }

  /** A crash dump's decisive lines are its first, and a long one would push them out of the tail. */
  private keepDump(line: KeptLine): void {
    const inDump = this.dump.length > 0 && this.dump.at(-1)?.number === line.number - 1;
    if (startsDump.test(line.text) && !(inDump && this.dump.length < 10)) this.dump = [line];
    else if (inDump && this.dump.length < limits.dump) this.dump.push(line);
  }
}
