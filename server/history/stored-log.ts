import { KeptLog } from '../../lib/model/kept-log';
import type { ObservationOf } from '../../lib/observations/observation';
import type { LogLine } from '../../lib/observations/readings';
import { BlockReader } from '../../lib/parse/log/block';
import { fingerprint } from '../../lib/parse/log/complaint';
import { parseLogLine } from '../../lib/parse/log/line';
import { isRoutine } from '../../lib/frameworks/read/routine';
import type { Entry, Ledger } from './ledger';

const slackLines = 1000;
const statementEnds = 40;

interface Statement {
  numbers: number[];
  complaint: string | null;
}

function statementsOf(lines: LogLine[]): Statement[] {
  const blocks = new BlockReader();
  const statements: Statement[] = [];
  for (const { number, at, text } of lines) {
    if (!blocks.isOpen && isRoutine(text)) continue;
    const record = parseLogLine(text, at);
    const continues = blocks.isOpen;
    const block = blocks.read(record);
    if (block) statements.push({ numbers: [number], complaint: blocks.isOpen ? fingerprint(record) : null });
    else if (continues) statements.at(-1)?.numbers.push(number);
  }
  return statements;
}

/**
 * The lines that the model keeps, and those that it takes to read them the same way again:
 * the rest of each statement, the line that closes it, and a third sighting of a complaint,
 * since rules count up to three.
 */
function linesWorthKeeping(lines: LogLine[]): Set<number> {
  const log = new KeptLog();
  for (const line of lines) log.append(line);
  const kept = new Set(log.lines().map(({ number }) => number));
  const following = new Map(lines.map(({ number }, index) => [lines[index - 1]?.number, number]));
  const sightings = new Map<string | null, number>();
  for (const { numbers, complaint } of statementsOf(lines).reverse()) {
    const seen = sightings.get(complaint) ?? 0;
    if (!numbers.some((number) => kept.has(number)) && (complaint === null || seen !== 1)) continue;
    sightings.set(complaint, seen + 1);
    for (const number of [...numbers.slice(0, statementEnds), ...numbers.slice(-statementEnds)])
      kept.add(number);
    const closing = following.get(numbers.at(-1));
    if (complaint !== null && closing !== undefined) kept.add(closing);
  }
  return kept;
}

/** The `log` observations of one run, compacted whenever they have doubled. */
export class StoredLog {
  private entries: Entry[] = [];
  private size = 0;
  private compactAt = slackLines;

  constructor(private readonly ledger: Ledger) {}

  add(entry: Entry, { lines }: ObservationOf<'log'>): void {
    this.entries.push(entry);
    this.size += Math.max(lines.length, 1);
    if (this.size >= this.compactAt) this.compact();
  }

  clear(): void {
    for (const entry of this.entries.splice(0)) this.ledger.remove(entry);
  }

  private compact(): void {
    const batches = this.entries.flatMap((entry) => {
      const batch = this.ledger.read(entry);
      return batch?.type === 'log' ? [{ entry, batch }] : [];
    });
    const kept = linesWorthKeeping(batches.flatMap(({ batch }) => batch.lines));
    const landmarks = [
      batches.find(({ batch }) => batch.afterGap),
      batches.find(({ batch }) => batch.caughtUp),
      batches.findLast(({ batch }) => batch.caughtUp),
      batches.at(-1),
    ];
    this.entries = [];
    this.size = 0;
    for (const each of batches) {
      const { entry, batch } = each;
      const lines = batch.lines.filter(({ number }) => kept.has(number));
      if (lines.length === 0 && !landmarks.includes(each)) {
        this.ledger.remove(entry);
        continue;
      }
      if (lines.length < batch.lines.length) this.ledger.replace(entry, { ...batch, lines });
      this.entries.push(entry);
      this.size += Math.max(lines.length, 1);
    }
    this.compactAt = this.size * 2 + slackLines;
  }
}
