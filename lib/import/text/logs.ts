import { redact } from '../../parse/redact';
import { formatBytes, plural, truncate } from '../../text/format';
import type { SavedLog } from '../saved';
import { ContainerLog } from './container-log';
import { kubectlErrorIn } from './kubectl-errors';
import { limits } from './limits';
import { isNewestFirst } from './newest-first';
import type { PastedLine, Stretch } from './paste';
import { learnPrefixes, type Prefixes } from './prefixes';
import { isSternNotice } from '../formats/stern';
import { noPrompt, type LogOwner } from './prompt';

/** Takes the prefixes off a file's log lines, and sorts the lines by container. */
export class Logs {
  private readonly containers = new Map<string, Omit<SavedLog, 'log' | 'lines'> & { lines: ContainerLog }>();
  private stretch: Stretch = { prompt: noPrompt };
  private sample: PastedLine[] = [];
  private sampled = 0;
  private prefixes: Prefixes | null = null;
  /** A line without a prefix belongs with the one before it. */
  private origin: LogOwner | null = null;
  private current: ContainerLog | null = null;
  private leftOut = 0;
  private kubectlError: string | null = null;

  push(line: PastedLine): void {
    if (isSternNotice(line.text)) return;
    if (line.stretch !== this.stretch) {
      this.flush();
      this.stretch = line.stretch;
      this.prefixes = null;
    }
    if (this.prefixes) return this.route(line, this.prefixes);
    this.sampled += line.text.length;
    if (this.sample.push(line) >= limits.sampleLines || this.sampled > limits.sampleChars) this.flush();
  }

  end(name: string): { logs: SavedLog[]; notes: string[] } {
    this.flush();
    const logs: SavedLog[] = [];
    let cut = 0;
    for (const { lines, ...names } of this.containers.values()) {
      lines.end();
      cut += lines.cutLines;
      if (!lines.isEmpty) logs.push({ ...names, log: lines.excerpt.log, lines: lines.excerpt.lines() });
    }
    const notes = [
      cut > 0 &&
        `whyz read only the first ${formatBytes(limits.lineChars)} of ${plural(cut, 'line')} of ${name}.`,
      this.leftOut > 0 &&
        `whyz read only the first ${this.containers.size} containers of ${name}, and left out ${plural(this.leftOut, 'line')}.`,
      logs.some(({ log }) => isNewestFirst(log.lines())) &&
        `${name} seems to be newest first, which may hide how a run ended. Save it oldest first.`,
      this.kubectlError !== null &&
        `${name} has an error of kubectl’s own in place of a log, which says nothing about the pod: ${truncate(redact(this.kubectlError.slice(0, limits.lineMargin)), 300)}`,
    ];
    return { logs, notes: notes.filter((note) => note !== false) };
  }

  private flush(): void {
    if (this.sample.length === 0) return;
    const texts = this.sample.map(({ text }) => text);
    const error = kubectlErrorIn(texts, this.stretch.prompt.isCertain);
    this.kubectlError ??= error;
    if (error === null) {
      const prefixes = (this.prefixes = learnPrefixes(texts));
      this.turnTo(prefixes.firstOrigin);
      for (const line of this.sample) this.route(line, prefixes);
    }
    this.sample = [];
    this.sampled = 0;
  }

  private route({ number, text, at }: PastedLine, prefixes: Prefixes): void {
    const line = prefixes.peel(text);
    line.at ??= at ?? null;
    if (line.origin && !isSame(line.origin, this.origin)) this.turnTo(line.origin);
    if (this.current) this.current.push(number, line);
    else this.leftOut += 1;
  }

  private turnTo(origin: LogOwner | null): void {
    const { prompt } = this.stretch;
    const [namespace = null, pod = null, container = null] = (['namespace', 'pod', 'container'] as const).map(
      (part) => origin?.[part] ?? prompt[part],
    );
    const key = [namespace, pod ?? prompt.target, container, prompt.previous].join(' ');
    const most = prompt.isCertain ? limits.namedLogs : limits.logs;
    if (!this.containers.has(key) && this.containers.size < most) {
      this.containers.set(key, {
        namespace: namespace && redact(namespace),
        pod: pod && redact(pod),
        container: container && redact(container),
        previous: prompt.previous,
        lines: new ContainerLog(),
      });
    }
    this.origin = origin;
    this.current = this.containers.get(key)?.lines ?? null;
  }
}

function isSame(a: LogOwner, b: LogOwner | null): boolean {
  return a.pod === b?.pod && a.container === b.container && a.namespace === b.namespace;
}
