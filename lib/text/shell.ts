const needsNoQuotes = /^[\w@%+=:,./-]+$/;

function quote(word: string): string {
  const printable = word.replace(/\p{Cc}/gu, ' ');
  return needsNoQuotes.test(printable) ? printable : `'${printable.replaceAll("'", `'\\''`)}'`;
}

/** A POSIX command line in which each word stays one word, whatever the cluster put in it. */
export function shellCommand(...words: string[]): string {
  return words.map(quote).join(' ');
}
