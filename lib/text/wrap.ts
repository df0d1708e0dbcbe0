/** Lines of at most `room` characters. A word longer than a whole line is cut into pieces that fit. */
export function wrap(text: string, room: number): string[] {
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
