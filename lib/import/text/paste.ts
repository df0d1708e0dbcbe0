import type { NumberedLine } from '../saved';
import { readDumpMarker } from './dump-marker';
import { limits } from './limits';
import { learnMargin } from './margin';
import { noPrompt, readPrompt, type Prompt } from './prompt';
import stripAnsi from 'strip-ansi';

/** Lines that were pasted in one go, and so share their margin and prefixes. */
export interface Stretch {
  prompt: Prompt;
}

export interface PastedLine extends NumberedLine {
  stretch: Stretch;
  /** The time that a log store has for it. */
  at?: number | null;
}

// eslint-disable-next-line no-control-regex -- it finds control characters
const unusual = /[\x00-\x08\x0b-\x1f\x7f-\xa0\u200b\u202a-\u202e\u2066-\u2069\ufeff]/;
/** Matching a whole line is faster than searching it. */
const onlyAscii = /^[ -~]*$/;
const everyUnusual = new RegExp(unusual.source, 'g');
/** What is left of a colour code when a browser or an editor has replaced its escape character. */
const visibleColour = /(?:\^\[|[␛←\ufffd])\[[\d;]{0,20}[mK]/g;
const fence = /^[\s>]{0,40}(?:`{3,8}|~~~)[ \w-]{0,20}$/;

/** Without colour codes and control characters, which could also split a secret's name. */
export function plainText(text: string): string {
  const uncoloured = text.includes('[') ? text.replace(visibleColour, '') : text;
  if (onlyAscii.test(uncoloured) || !unusual.test(uncoloured)) return uncoloured;
  return stripAnsi(uncoloured).replace(everyUnusual, (found) => (found === '\xa0' ? ' ' : ''));
}

/** Numbers a file's lines, and removes what a terminal, a chat or an issue put around them. */
export class Paste {
  private number = 0;
  private stretch: Stretch;
  private sample: PastedLine[] = [];
  private sampled = 0;
  private trim: ((text: string) => string) | null = null;

  constructor(
    private readonly emit: (line: PastedLine) => void,
    owner: Prompt = noPrompt,
  ) {
    this.stretch = { prompt: owner };
  }

  push(raw: string): void {
    this.number += 1;
    const text = plainText(raw);
    const marker = readDumpMarker(text);
    if (marker && /[^\s>]/.test(marker.before)) this.add(marker.before);
    const { prompt: current } = this.stretch;
    const prompt =
      marker?.prompt ?? (fence.test(text) ? current : current.isCertain ? null : readPrompt(text));
    if (!prompt) return this.add(text);
    this.flush();
    this.stretch = { prompt };
    this.trim = null;
  }

  private add(text: string): void {
    const line = { number: this.number, text: this.trim?.(text) ?? text, stretch: this.stretch };
    if (this.trim) return this.emit(line);
    this.sampled += text.length;
    if (this.sample.push(line) >= limits.sampleLines || this.sampled > limits.sampleChars) this.flush();
  }

  flush(): void {
    if (this.sample.length === 0) return;
    const trim = (this.trim = learnMargin(this.sample.map(({ text }) => text)));
    for (const line of this.sample) this.emit({ ...line, text: trim(line.text) });
    this.sample = [];
    this.sampled = 0;
  }
}
