import { limits } from './limits';
import type { LogOwner } from './prompt';
import { nearlyAll, opensError, opensWithLevel, startsRecord } from './record-start';
import { peeler, type Peeled, type Peeler } from '../formats/format';
import { savedFormats } from '../formats/registry';

const hasMeaning =
  /["{]|error|fail|fatal|panic|warn|cannot|unable|denied|invalid|exception|^(?:npm|at|\[[+-]\]\S*|\W+) /i;
const looksLikeTag = /^\S+[\]):|>] $|^\S+ [|>] $/;
const mostWords = 6;

function unpeeled(text: string): Peeled {
  return { text, at: null, origin: null, channel: '', partial: false };
}

/** The lines that have the prefix, as they are without it. */
function peeledBy(peel: Peeler, texts: string[]): Peeled[] {
  return texts.map(unpeeled).filter(peel);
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
    if (!prefix || hasMeaning.test(prefix) || opensWithLevel.test(prefix) || startsRecord(prefix)) break;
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
  const known = savedFormats.find((format) => format.isProven(peeledBy(format.peel, texts), texts.length));
  if (known) return known.peel;
  return texts.filter(startsRecord).length > texts.length / 2 ? null : constantPrefix(texts);
}

export interface Prefixes {
  peel: (text: string) => Peeled;
  /** Whose the lines are that come before the first whole prefix. */
  firstOrigin: LogOwner | null;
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
