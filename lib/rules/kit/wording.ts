/** Any of these patterns, in any case. */
export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'i');
}

/** The first row of the table whose pattern the text holds, with the words that matched. */
export function firstWording<Row extends { pattern: RegExp }>(
  text: string,
  table: readonly Row[],
): (Row & { words: string }) | null {
  for (const row of table) {
    const words = row.pattern.exec(text)?.[0];
    if (words) return { ...row, words };
  }
  return null;
}

/** The first group of the first pattern that matches. */
export function capture(text: string, ...patterns: RegExp[]): string | null {
  for (const pattern of patterns) {
    const found = pattern.exec(text)?.[1];
    if (found) return found;
  }
  return null;
}

/** An HTTP status as clients print it. A bare number could be a line, a port or a count. */
export function httpStatus(code: string, reason: string): RegExp {
  return new RegExp(
    [
      `\\b${code}\\W{1,4}(?:(?:message|reason|client error)\\W{1,4})?(?:${reason})`,
      `(?:status|code|http(?:/[\\d.]{1,3})?|error|response|returned|got|Exception)\\W{1,4}${code}(?![\\w-]|[.:]\\d)`,
      `status code '(?:${reason.replaceAll(' ', '')})'`,
      `(?:${reason})\\W{1,4}${code}\\b`,
    ].join('|'),
    'i',
  );
}
