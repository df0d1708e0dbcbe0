import { plainText } from './paste';
import type { Origin } from './prompt';

/** A line on its way through the prefixes. Each takes its part off `text`. */
export interface Peeled {
  text: string;
  at: number | null;
  origin: Origin | null;
  /** `stdout` or `stderr`, where the runtime tells. */
  channel: string;
  /** The runtime split a long line, and the rest follows on this channel. */
  partial: boolean;
}

/** Takes one prefix off, and says whether it was there. */
export type Peeler = (line: Peeled) => boolean;

const stamp = String.raw`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:?\d\d)`;
const cri = new RegExp(`^(${stamp}) (stdout|stderr) ([FP])(?: |$)`);
const anyStamp = new RegExp(`^(${stamp})(?: |$)`);
/** zap can write nanoseconds too, and a terminal turns the tabs around its level into spaces. */
const nanoStamp = /^([\d-]{10}T[\d:]{8}\.\d{7,9}(?:Z|[+-]\d\d:\d\d))(?: (?! {0,8}[A-Z]{4,6} {2})|$)/;
const kubectlPrefix = /^\[pod\/([a-z\d.-]{1,253})\/([a-z\d-]{1,63})\](?: |$)/;
const cutDockerLine = /^\{"log": ?"((?:[^"\\\n]|\\["\\/bfnrt]|\\u[\da-f]{4}){0,20000})/;
/** Docker splits a line at 16 KiB, which may be as few characters as this. */
const shortestDockerPart = 4096;

function timeOf(text: unknown): number | null {
  const time = typeof text === 'string' ? Date.parse(text) : NaN;
  return Number.isNaN(time) ? null : time;
}

export function peeler(pattern: RegExp, take?: (line: Peeled, match: RegExpExecArray) => void): Peeler {
  return (line) => {
    const match = pattern.exec(line.text);
    if (!match) return false;
    line.text = line.text.slice(match[0].length);
    take?.(line, match);
    return true;
  };
}

function takeTime(line: Peeled, match: RegExpExecArray): void {
  line.at = timeOf(match[1]) ?? line.at;
}

function dockerFields(text: string): Record<string, unknown> | null {
  try {
    const fields = JSON.parse(text) as Record<string, unknown>;
    return fields.stream === 'stdout' || fields.stream === 'stderr' ? fields : null;
  } catch {
    const kept = cutDockerLine.exec(text)?.[1];
    return kept === undefined ? null : { log: JSON.parse(`"${kept.replaceAll('\t', '\\t')}"`) as string };
  }
}

function peelDocker(line: Peeled): boolean {
  if (!line.text.startsWith('{') || !line.text.includes('"log":')) return false;
  const fields = dockerFields(line.text);
  if (typeof fields?.log !== 'string') return false;
  line.partial = !fields.log.endsWith('\n') && fields.log.length >= shortestDockerPart;
  line.text = plainText(fields.log.replace(/\n$/, ''));
  line.at = timeOf(fields.time) ?? line.at;
  line.channel = typeof fields.stream === 'string' ? fields.stream : '';
  return true;
}

/** Nothing else looks like these, so one line is proof enough. */
export const runtimePeelers: Peeler[] = [
  peeler(kubectlPrefix, (line, [, pod = null, container = null]) => {
    line.origin = { namespace: null, pod, container };
  }),
  peelDocker,
  peeler(cri, (line, match) => {
    takeTime(line, match);
    line.channel = match[2] ?? '';
    line.partial = match[3] === 'P';
  }),
  peeler(nanoStamp, takeTime),
];

/** A shorter time may be the logger's own. */
export const peelAnyStamp = peeler(anyStamp, takeTime);
