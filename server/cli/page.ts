import { oneLine, withoutControls } from '../../lib/text/clean';
import { foldCommand } from '../../lib/text/fold-command';
import { truncate } from '../../lib/text/format';
import { wrap } from '../../lib/text/wrap';

const width = 80;
const styleCodes = {
  bold: '1',
  dim: '2',
  red: '1;31',
  green: '32',
  yellow: '1;33',
  blue: '1;34',
  cyan: '36',
};
export type Style = keyof typeof styleCodes;

/** Lines for a terminal. Every text is cleaned here, so that callers cannot forget to. */
export class Page {
  private readonly lines: string[] = [];

  constructor(private readonly colour: boolean) {}

  /** Wraps to the page. `lead` begins the first line, and the others hang below its end. */
  prose(lead: string, text: string, style?: Style): void {
    wrap(oneLine(text), width - lead.length).forEach((line, index) => {
      this.lines.push((index === 0 ? lead : ' '.repeat(lead.length)) + this.painted(line, style));
    });
  }

  /** One line that a script can search for, or prose where a person reads it. */
  sentence(lead: string, text: string, isTerminal: boolean): void {
    if (isTerminal) this.prose(lead, text);
    else this.lines.push(lead + oneLine(text));
  }

  /** As much as fits on one line. */
  clipped(lead: string, text: string): void {
    this.lines.push(lead + truncate(oneLine(text), width - lead.length));
  }

  /** Folded in a way that can still be pasted into a shell. */
  command(indent: number, command: string): void {
    for (const line of withoutControls(command).split('\n'))
      this.lines.push(...foldCommand(line, indent, width).map((part) => this.painted(part, 'cyan')));
  }

  /** Never wrapped: in YAML, line ends have a meaning. */
  snippet(indent: number, snippet: string): void {
    for (const line of withoutControls(snippet).split('\n'))
      this.lines.push(' '.repeat(indent) + this.painted(line, 'cyan'));
  }

  gap(): void {
    this.lines.push('');
  }

  toString(): string {
    return `${this.lines.join('\n')}\n`;
  }

  private painted(text: string, style: Style | undefined): string {
    return this.colour && style ? `\u001b[${styleCodes[style]}m${text}\u001b[0m` : text;
  }
}

/** A message on its own, as `Page.sentence` sets it. */
export function sentence(lead: string, text: string, isTerminal: boolean): string {
  const page = new Page(false);
  page.sentence(lead, text, isTerminal);
  return page.toString();
}
