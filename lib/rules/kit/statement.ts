import type { KeptLine } from '../../model/kept-log';

/** An error in plain words, free of its encoding. */
export interface Statement {
  line: KeptLine;
  text: string;
}

export function statementOf(line: KeptLine): Statement {
  const { message, error } = line.record;
  // An error that went through two loggers keeps a layer of escapes.
  return { line, text: (error ? `${message}: ${error}` : message).replace(/\\{1,8}"/g, '"') };
}
