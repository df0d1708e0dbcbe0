import { oneLine, withoutControls } from '../../../lib/text/clean';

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

  /** Never wrapped, so that a script can search for it. */
  sentence(indent: string, text: string): void {
    this.lines.push(indent + oneLine(text));
  }

  /** Never wrapped, so that it can be copied. */
  command(indent: string, command: string): void {
    for (const line of withoutControls(command).split('\n'))
      this.lines.push(indent + this.painted(line, 'cyan'));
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

function wrap(text: string, room: number): string[] {
  // A word longer than a whole line is cut into pieces that fit.
  const words = text.match(new RegExp(`[^ ]{1,${room}}`, 'gu')) ?? [''];
  const lines: string[] = [];
  for (const word of words) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + 1 + word.length <= room)
      lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}
