import { EventEmitter } from 'node:events';

export interface LogLine {
  at: number;
  /** With its line break. */
  text: string;
}

const ROTATE_BYTES = 10 * 2 ** 20;

/** The output of one container instance. Emits `line` and `end`. */
export class ContainerLog extends EventEmitter<{ line: [LogLine]; end: [] }> {
  lines: LogLine[] = [];
  ended = false;
  private size = 0;
  private unfinished = '';

  constructor(
    readonly clockOffsetMs: number,
    private readonly rotateBytes: number = ROTATE_BYTES,
  ) {
    super();
  }

  append(chunk: string): void {
    const parts = (this.unfinished + chunk).split('\n');
    this.unfinished = parts.pop() ?? '';
    for (const part of parts) this.add(`${part}\n`);
  }

  end(): void {
    if (this.unfinished) this.add(`${this.unfinished}\n`);
    this.ended = true;
    this.emit('end');
  }

  private add(text: string): void {
    // The kubelet does not serve rotated files.
    if (this.size > this.rotateBytes) [this.lines, this.size] = [[], 0];
    const line = { at: Date.now() + this.clockOffsetMs, text };
    this.lines.push(line);
    this.size += text.length;
    this.emit('line', line);
  }
}
