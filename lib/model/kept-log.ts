import type { Framework } from '../frameworks/read/framework';
import { readMilestone, readOrigin, readReconcile } from '../frameworks/read/milestones';
import { frameworkOf } from '../frameworks/read/registry';
import { isRoutine } from '../frameworks/read/routine';
import { StopSequence } from '../frameworks/read/stop-sequence';
import { unskewed } from '../kube/clock';
import type { LogLine } from '../observations/readings';
import { BlockReader, type Block } from '../parse/log/block';
import { fingerprint } from '../parse/log/problem';
import { awaitsMessage } from '../parse/log/dotnet';
import { isGoFrame } from '../parse/log/frames';
import { parseLogLine } from '../parse/log/line';
import { isUndated, undatedYear } from '../parse/undated';
import { ErrorStreaks, type StreakLine } from './error-streaks';

interface CountedLine extends LogLine {
  /** Its place in this run's log. `number` has holes where containers share a file. */
  position: number;
}

export interface KeptLine extends CountedLine, StreakLine {
  framework: Framework | null;
  /** The statement that it opens; null for a line that continues one. */
  block: Block | null;
  /** Part of the stack that a logger appends to each error. */
  trace: boolean;
  /** How often a problem like this one had been logged by this line, and when first. */
  repeats: number;
  firstAt: number | null;
}

const limits = { head: 150, tail: 150, milestones: 600, firstMilestones: 400, problems: 100, dump: 1500 };

const startsDump = /^(?:panic: |fatal error: |SIG[A-Z]{3,4}: )/;
const startsBareDump = /^goroutine (?:\d|profile: )/;

function joined(header: KeptLine, message: KeptLine): KeptLine {
  header.record = { ...header.record, message: message.record.message.trim() };
  header.block?.details.shift();
  [header.milestone, message.milestone] = [message.milestone, null];
  return header;
}

/** The bounded part of a run's log: its start, its milestones and problems, and its end. */
export class KeptLog {
  private readonly head: KeptLine[] = [];
  /** A ring. Routine lines wait here unparsed, since nearly all of them are dropped again. */
  private readonly tail: (KeptLine | CountedLine)[] = [];
  private readonly milestones: KeptLine[] = [];
  private readonly problems = new Map<string, { first: KeptLine; last: KeptLine }>();
  private readonly streaks = new ErrorStreaks<KeptLine>();
  private readonly blocks = new BlockReader();
  private readonly stopSequence = new StopSequence();
  private dump: KeptLine[] = [];
  private merged: KeptLine[] | null = [];
  private lastNumber = 0;
  private count = 0;
  private mayTrace = false;
  /** A header whose message is on the next line. */
  private header: KeptLine | null = null;
  /** The first time with a year. klog's lines have none, and borrow it. */
  private datedAt: number | null = null;

  /** `redact` is for text that is not redacted yet. Only the lines that are parsed pay for it. */
  constructor(
    private readonly redact: (text: string) => string = (text) => text,
    private readonly onParsed?: (line: KeptLine) => void,
  ) {}

  append({ number, at, text, tally }: LogLine): void {
    if (number <= this.lastNumber) return;
    this.lastNumber = number;
    this.merged = null;
    const line = { number, at, text, tally, position: ++this.count };
    if (this.count <= limits.head) {
      this.head.push(this.examine(line));
      return;
    }
    const canWait = !this.blocks.isOpen && !this.header && !this.dumpTakes(line) && isRoutine(text);
    this.tail[(this.count - limits.head - 1) % limits.tail] = canWait ? line : this.examine(line);
  }

  /** A copy to read, with the times of a clock that is `offsetMs` ahead put right. */
  unskewed(offsetMs: number): KeptLog {
    const copy = new KeptLog();
    copy.merged = this.lines().map((line) => ({
      ...line,
      at: unskewed(line.at, offsetMs),
      firstAt: unskewed(line.firstAt, offsetMs),
    }));
    return copy;
  }

  /** In order. The same array is returned until a line is added. */
  lines(): KeptLine[] {
    if (this.merged) return this.merged;
    const tail = this.tail.map(
      (line, index) => (this.tail[index] = 'record' in line ? line : this.parse(line, new BlockReader())),
    );
    const problems = [...this.problems.values()].flatMap(({ first, last }) => [first, last]);
    const all = new Set([
      ...this.head,
      ...this.milestones,
      ...problems,
      ...this.streaks.lines(),
      ...this.dump,
      ...tail,
    ]);
    return (this.merged = [...all].sort((a, b) => a.number - b.number));
  }

  private learnYear(datedAt: number): void {
    this.datedAt = datedAt;
    for (const line of this.lines()) {
      if (line.at === null || !isUndated(line.at)) continue;
      const at = parseLogLine(line.text, datedAt).time;
      line.firstAt = at === null || line.firstAt === null ? at : at - (line.at - line.firstAt);
      line.at = at;
    }
    this.merged = null;
  }

  private parse(line: CountedLine, blocks: BlockReader): KeptLine {
    const { number, position } = line;
    const text = this.redact(line.text);
    const record = parseLogLine(text, line.at ?? this.datedAt ?? undatedYear);
    const at = line.at ?? record.time;
    const block = blocks.read(record);
    const meaning = { framework: frameworkOf(text), milestone: readMilestone(record, text), reconcile: null };
    const unset = { tally: undefined, origin: null, streak: null, trace: false, repeats: 1 };
    return { number, text, position, at, record, block, firstAt: at, ...meaning, ...unset };
  }

  private examine(line: CountedLine): KeptLine {
    const kept = this.parse(line, this.blocks);
    if (this.datedAt === null && kept.at !== null && !isUndated(kept.at)) this.learnYear(kept.at);
    const { record, block } = kept;
    kept.trace = this.mayTrace && block === null && isGoFrame(record.message);
    this.mayTrace = kept.trace || record.encoding === 'zap-console';
    const header = block === null ? this.header : null;
    this.header = awaitsMessage(record) ? kept : null;
    kept.tally = line.tally;
    if (header) this.file(joined(header, kept));
    else if (!this.header) this.file(kept);
    this.onParsed?.(kept);
    this.keepDump(kept);
    return kept;
  }

  private file(line: KeptLine): void {
    const { record, block } = line;
    const milestone = (line.milestone = this.stopSequence.read(record, line.milestone));
    if (milestone && milestone.kind !== 'source-failing') return this.keepMilestone(line);
    line.reconcile = milestone || !block ? null : readReconcile(record);
    const isComplaint = milestone !== null || (block !== null && block.kind !== 'routine');
    if (!isComplaint && !line.reconcile) return;
    line.origin = milestone ? null : readOrigin(record);
    if (line.reconcile?.failed === false) return this.streaks.succeeded(line);
    this.streaks.failed(line);
    this.keepProblem(line);
    if (line.tally) Object.assign(line, line.tally);
  }

  /** A long-lived process waits and stands for election again and again, and its latest turn counts. */
  private keepMilestone(line: KeptLine): void {
    const { milestones } = this;
    if (line.milestone?.kind === 'probe-echo' || milestones.push(line) <= limits.milestones) return;
    // The first of the later ones may end a wait that began before it.
    const endsWait = ({ milestone }: KeptLine): boolean => /finished|workers/.test(milestone?.kind ?? '');
    const later = milestones.findIndex((other, index) => index >= limits.firstMilestones && !endsWait(other));
    const next = milestones[later + 1];
    const hasOwnEnd = milestones[later]?.milestone?.kind === 'sync-started' && next && endsWait(next);
    milestones.splice(later < 0 ? limits.firstMilestones : later, hasOwnEnd ? 2 : 1);
  }

  private keepProblem(line: KeptLine): void {
    const key = fingerprint(line.record);
    const earlier = this.problems.get(key);
    if (earlier) {
      line.repeats = earlier.last.repeats + 1;
      line.firstAt = earlier.first.at;
    }
    // Re-inserting keeps the map in order of last sighting, so the stalest problem goes first.
    this.problems.delete(key);
    this.problems.set(key, { first: earlier?.first ?? line, last: line });
    const [stalest] = this.problems.keys();
    if (this.problems.size > limits.problems && stalest !== undefined) this.problems.delete(stalest);
  }

  private dumpTakes({ position }: CountedLine): boolean {
    return this.dump.length < limits.dump && this.dump.at(-1)?.position === position - 1;
  }

  /** A crash dump's decisive lines are its first, and a long one would push them out of the tail. */
  private keepDump(line: KeptLine): void {
    const takes = this.dumpTakes(line);
    const starts = startsDump.test(line.text) || (this.dump.length === 0 && startsBareDump.test(line.text));
    if (starts && !(takes && this.dump.length < 10)) this.dump = [line];
    else if (takes) this.dump.push(line);
  }
}
