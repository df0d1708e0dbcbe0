import { oneLine, withoutControls } from '../text/clean';

/** Chat programs disagree on backslashes and long fences, but all leave plain code spans and fences alone. */
const invisible = '\u200b';
const plainWord = /^["(]{0,2}(?:\d[\d./]{0,20}|[\p{L}\p{N}][\p{L}\p{N}'’%-]*)$/u;
const closingMarks = /[.,;:!?")]{1,4}$/;

/** Some programs page a whole channel even from inside code. */
function withoutPaging(text: string): string {
  return text.replace(/@(?=(?:here|channel|everyone|all)\b)|<(?=[!@#])/gi, `$&${invisible}`);
}

export function code(text: string): string {
  return `\`${withoutPaging(oneLine(text)).replaceAll('`', "'") || ' '}\``;
}

/** A sentence in which every word that could be markup, a link or a mention is set as code. */
export function prose(text: string): string {
  return oneLine(text)
    .split(' ')
    .filter(Boolean)
    .map((word) => {
      const marks = closingMarks.exec(word)?.[0] ?? '';
      const stem = word.slice(0, word.length - marks.length);
      return stem === '' || plainWord.test(stem) ? word : code(stem) + marks;
    })
    .join(' ');
}

export function fenced(text: string): string {
  const lines = text.split(/\r\n?|\n/).map((line) => withoutControls(line));
  const body = withoutPaging(lines.join('\n')).replace(/`(?=``)/g, `\`${invisible}`);
  return `\`\`\`\n${body}\n\`\`\``;
}
