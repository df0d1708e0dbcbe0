import { readMilestone } from '../../../lib/frameworks/read/milestones';
import { frameworkOf } from '../../../lib/frameworks/read/registry';
import { isRoutine } from '../../../lib/frameworks/read/routine';
import type { LogLine } from '../../../lib/observations/readings';
import { parseLogLine } from '../../../lib/parse/log/line';
import type { Milestone } from '../../../lib/frameworks/read/framework';
import { createLineRedactor } from '../../../lib/parse/redact';
import { pause } from '../../system/deadline';
import type { Context } from '../../collect/context';
import { LOGS } from '../../collect/limits';
import type { WatchedRun } from '../run';
import { isLogOfRun, type Slot } from './attribution';
import { LogCursor, type StampedLine } from './cursor';
import { followLog, readHead, readTail, sizeOf, type LogRequest } from './request';

/** The answer was another run's log, and was thrown away. */
export class WrongRun extends Error {}

/** Turns the kubelet's answers into one run's `log` observations, with each line once and in order. */
export class LogReader {
  /** When the last new line came. */
  heardAt = 0;
  private readonly cursor = new LogCursor();
  private redactLine = createLineRedactor();
  private linesRead = 0;

  constructor(
    private readonly context: Context,
    private readonly run: WatchedRun,
    private readonly onClue: (milestone: Milestone | null) => void,
  ) {}

  /** Reads on to the present end, leaving out the middle if that is far. */
  async catchUp(slot: Slot, signal: AbortSignal): Promise<void> {
    const head = await readHead(this.request(slot, signal));
    const headAfterGap = await this.place(head.lines, slot, signal);
    this.send(head.lines.filter(this.cursor.resume()), headAfterGap, head.complete);
    if (head.complete) return;
    const tail = await readTail(this.request(slot, signal));
    const tailAfterGap = (await this.place(tail, slot, signal)) || this.linesRead === 0;
    this.send(tail.filter(this.cursor.resume()), tailAfterGap, true);
  }

  async follow(signal: AbortSignal): Promise<'ended' | 'flooding'> {
    const isNew = this.cursor.resume();
    let placed = false;
    let window = { startedAt: Date.now(), bytes: 0 };
    for await (const batch of followLog(this.request('current', signal))) {
      const afterGap = !placed && (await this.place(batch, 'current', signal));
      placed = true;
      const lines = batch.filter(isNew);
      if (lines.length > 0) this.send(lines, afterGap, true);
      if (Date.now() - window.startedAt > LOGS.flood.windowMs) window = { startedAt: Date.now(), bytes: 0 };
      window.bytes += sizeOf(lines);
      if (window.bytes > LOGS.flood.bytes) return 'flooding';
      await pause(LOGS.batchMs, signal);
    }
    return 'ended';
  }

  private request(slot: Slot, signal: AbortSignal): LogRequest {
    return { client: this.context.client, run: this.run, slot, sinceTime: this.cursor.sinceTime, signal };
  }

  /** Makes sure that an answer belongs to this run, and says whether lines are missing before it. */
  private async place([first]: StampedLine[], slot: Slot, signal: AbortSignal): Promise<boolean> {
    // Overlap with what was read proves both that this is no later run and that nothing was skipped.
    if (!first || this.cursor.hasPassed(first)) return false;
    if (!(await isLogOfRun(this.context.client, this.run, { slot, firstLineAt: first.at }, signal))) {
      throw new WrongRun('The kubelet served the log of another run.');
    }
    return this.linesRead > 0;
  }

  private send(stamped: StampedLine[], afterGap: boolean, caughtUp: boolean): void {
    const { controller, ref, podSignal } = this.run;
    if (podSignal.aborted) return;
    if (stamped.length > 0) this.heardAt = Date.now();
    if (afterGap) this.redactLine = createLineRedactor();
    const lines: LogLine[] = stamped.map(({ at, text }) => ({
      number: ++this.linesRead,
      at,
      text: this.redactLine(text).slice(0, LOGS.maxLineLength),
    }));
    const batches = Math.max(Math.ceil(lines.length / LOGS.batchLines), caughtUp ? 1 : 0);
    for (let index = 0; index < batches; index++) {
      this.context.report({
        type: 'log',
        controller: controller.key,
        run: ref,
        lines: lines.slice(index * LOGS.batchLines, (index + 1) * LOGS.batchLines),
        afterGap: afterGap && index === 0,
        caughtUp: caughtUp && index === batches - 1,
      });
    }
    for (const { at, text } of lines) {
      const port = this.run.defaultMetricsPort === null ? frameworkOf(text)?.metricsPort : undefined;
      this.run.defaultMetricsPort ??= port ?? null;
      const milestone = isRoutine(text) ? null : readMilestone(parseLogLine(text, at ?? Date.now()));
      if (milestone || port) this.onClue(milestone);
    }
  }
}
