const shellWord = /(?:'[^']*'|\\.|[^\s'\\])+/g;
/** Up to and including a comma or an opening bracket that is outside every string. */
const jsonPiece = /(?:"(?:[^"\\]|\\.)*"|[^",{[])*[,{[]?/g;
const continuation = ' \\';

/** The parts of a word between which a line may end. Only quoted JSON has any: it ignores white space. */
function piecesOf(word: string): string[] {
  const [, quoted] = /^'(\{[^']*)'$/.exec(word) ?? [];
  try {
    JSON.parse(quoted ?? '');
    return word.match(jsonPiece)?.filter(Boolean) ?? [word];
  } catch {
    return [word];
  }
}

/** Each word in its pieces. A short flag stays with its value where the two fit. */
function unitsOf(words: string[], room: number): string[][] {
  const units: string[][] = [];
  for (const word of words) {
    const [first = '', ...rest] = word.length <= room ? [word] : piecesOf(word);
    const flag = units.at(-1)?.join('') ?? '';
    if (/^-[a-z]$/.test(flag) && flag.length + 1 + first.length <= room)
      units.splice(-1, 1, [`${flag} ${first}`, ...rest]);
    else units.push([first, ...rest]);
  }
  return units;
}

/**
 * Breaks a command from `shellCommand` into indented lines that a shell still reads as that command.
 * A word that is too long for its line takes from the indent, and is never cut.
 */
export function foldCommand(command: string, indent: number, width: number): string[] {
  const words = command.match(shellWord) ?? [];
  if (indent + command.length <= width || words.join(' ') !== command) return [' '.repeat(indent) + command];

  const room = width - continuation.length;
  const hanging = (text: string): string => text.padStart(Math.min(room, indent + 2 + text.length));
  const lines: string[] = [];
  let line = ' '.repeat(indent) + words[0];
  for (const [first = '', ...rest] of unitsOf(words.slice(1), room - indent - 2)) {
    const staysOnLine = rest.length === 0 && line.length + 1 + first.length <= room;
    if (!staysOnLine) lines.push(line + continuation);
    line = staysOnLine ? `${line} ${first}` : hanging(first);
    for (const piece of rest) {
      const fits = line.length + piece.length <= room;
      if (!fits) lines.push(line);
      line = fits ? line + piece : hanging(piece);
    }
  }
  return [...lines, line];
}
