import { limits } from './limits';
import type { Origin } from './prompt';
import { nearlyAll, startsRecord } from './record-start';
import { peelAnyStamp, peeler, runtimePeelers, type Peeled, type Peeler } from './runtime-prefixes';

const label = String.raw`[a-z\d][a-z\d-]{0,62}`;
/** A generated suffix, which no word looks like, or a StatefulSet's ordinal. */
const podName = String.raw`[a-z][a-z\d.-]{0,240}-(?:(?=[a-z]{0,4}\d)[a-z\d]{5}|[b-df-hj-np-tv-z]{5}|\d{1,3})`;
const sternNotice = new RegExp(`^[+-] (?:${label} )?[a-z\\d.-]{1,253} › ${label}$`);

const sternPeelers = [`(${label}) (${podName})`, `()(${podName})`].map((names) =>
  peeler(new RegExp(`^${names} (${label})(?: |$)`), (line, [, namespace, pod = null, container = null]) => {
    line.origin = { namespace: namespace || null, pod, container };
  }),
);
const peelCompose = peeler(
  /^(?!(?:debug|info|warn|warning|error|fatal) )([a-z][\w.-]{0,100}) {1,60}\|(?: |$)/,
  (line, [, container = null]) => {
    line.origin ??= { namespace: null, pod: null, container };
  },
);
const peelSyslog = peeler(
  /^[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d(?:\.\d{1,6})? \S{1,100} [\w./@-]{1,100}(?:\[\d{1,9}\])?:(?: |$)/,
);

const level = /^[\s[|-]{0,10}(?:trace|debug?|info|warn(?:ing)?|error?|fatal?|crit(?:ical)?|panic|dpanic)\b/i;
const hasMeaning =
  /["{]|error|fail|fatal|panic|warn|cannot|unable|denied|invalid|exception|^(?:npm|at|\[[+-]\]\S*|\W+) /i;
const looksLikeTag = /^\S+[\]):|>] $|^\S+ [|>] $/;
/** How a program without a logger opens its complaint. */
const opensError = /^(?:Error |Error: |ERROR: )/;
const mostWords = 6;

function unpeeled(text: string): Peeled {
  return { text, at: null, origin: null, channel: '', partial: false };
}

/** stern's own word that it starts or stops following a container. */
export function isSternNotice(text: string): boolean {
  return sternNotice.test(text);
}

/** The lines that have the prefix, as they are without it. */
function peeledBy(peel: Peeler, texts: string[]): Peeled[] {
  return texts.map(unpeeled).filter(peel);
}

/** Names repeat from line to line, unlike the first words of sentences. */
function namesContainers(peel: Peeler, texts: string[]): boolean {
  const lines = peeledBy(peel, texts);
  if (!nearlyAll(lines.length, texts.length)) return false;
  const origins = new Set(lines.map(({ origin }) => JSON.stringify(origin)));
  return origins.size <= lines.length / 2 || lines.some(({ text }) => startsRecord(text));
}

/** A logger follows its own time with a level; a runtime's time is followed by anything. */
function hasRuntimeStamps(texts: string[]): boolean {
  const lines = peeledBy(peelAnyStamp, texts);
  const levelled = lines.filter(({ text }) => level.test(text) && !opensError.test(text));
  return nearlyAll(lines.length, texts.length) && levelled.length < lines.length / 2;
}

/** A process id, a counter and the name of the channel may vary within one tag. */
function patternOf(prefix: string): string {
  return prefix
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replace(/\d+/g, '\\d{1,20}')
    .replace(/\b(std)?(?:out|err)\b/g, '$1(?:out|err)')
    .replace(/ $/, '(?: |$)');
}

function commonestPrefix(texts: string[], words: number): string | null {
  const opening = new RegExp(`^(?:\\S{1,150} {1,40}){${words - 1}}\\S{1,150} `);
  const counts = new Map<string, number>();
  let best = { prefix: null as string | null, count: 0 };
  for (const text of texts) {
    const prefix = opening.exec(text)?.[0];
    if (!prefix) continue;
    const count = (counts.get(patternOf(prefix)) ?? 0) + 1;
    counts.set(patternOf(prefix), count);
    if (count > best.count) best = { prefix, count };
  }
  return best.prefix;
}

/** Words that nearly all lines open with are a prefix if records follow them, or if they look like a tag. */
function constantPrefix(texts: string[]): Peeler | null {
  let tag: Peeler | null = null;
  for (let words = 1; words <= mostWords; words += 1) {
    const prefix = commonestPrefix(texts, words);
    if (!prefix || hasMeaning.test(prefix) || level.test(prefix) || startsRecord(prefix)) break;
    const peel = peeler(new RegExp(`^${patternOf(prefix)}`));
    const lines = peeledBy(peel, texts);
    if (!nearlyAll(lines.length, texts.length) || lines.length < Math.min(words, 2)) break;
    if (lines.some(({ text }) => startsRecord(text))) return peel;
    const opensLines =
      words === 1 && lines.some(({ text }) => opensError.test(text) || text.startsWith('\t'));
    if (lines.length >= 3 && (opensLines || looksLikeTag.test(prefix))) tag = peel;
  }
  return tag;
}

function outermostPrefix(texts: string[]): Peeler | null {
  const named = [...sternPeelers, peelCompose].find((peel) => namesContainers(peel, texts));
  if (named) return named;
  const certain = runtimePeelers.find((peel) => peeledBy(peel, texts).length > 0);
  if (certain) return certain;
  if (hasRuntimeStamps(texts)) return peelAnyStamp;
  if (nearlyAll(peeledBy(peelSyslog, texts).length, texts.length)) return peelSyslog;
  return texts.filter(startsRecord).length > texts.length / 2 ? null : constantPrefix(texts);
}

export interface Prefixes {
  peel: (text: string) => Peeled;
  /** Whose the lines are that come before the first whole prefix. */
  firstOrigin: Origin | null;
}

/** Learns from a sample which prefixes stand before a log's lines, and in what order. */
export function learnPrefixes(sample: string[]): Prefixes {
  const lines = sample.map(unpeeled);
  const peelers: Peeler[] = [];
  while (peelers.length < limits.prefixes) {
    const next = outermostPrefix(lines.map(({ text }) => text).filter((text) => text.trim() !== ''));
    if (!next) break;
    peelers.push(next);
    for (const line of lines) next(line);
  }
  return {
    firstOrigin: lines.find(({ origin }) => origin)?.origin ?? null,
    peel: (text) => {
      const line = unpeeled(text);
      for (const peel of peelers) peel(line);
      return line;
    },
  };
}
