import { statementText } from '../../attempt/statements';
import type { KeptLine } from '../../model/kept-log';
import { readableLine } from '../../parse/log/readable';
import { abridge, truncate } from '../../text/format';

/** One whole error in plain words, free of its encoding. */
export interface Statement {
  line: KeptLine;
  /** Outermost error first and root last, one to a line, without stack frames. */
  text: string;
  /** The few lines before it, for a name that the error lacks. */
  context: string;
  /** The process evidently ended on it. */
  fatal: boolean;
  /** It repeats to the end, and says that the start still waits. */
  isEndlessWait?: true;
}

const limits = { text: 4000, field: 200, fields: 4, contextLines: 8, contextLine: 400 };

const tellingField =
  /(?:addr|address|endpoint|host|server|target|socket|port|ur[il]|path|file|filename|dir|directory|kind|gvk|gvr|resource|crd|flag|variable|module|reason|cause|details?)$/i;
/** These say who logged, and not what failed. */
const bookkeeping = /^(?:controllerKind|reconciler ?kind|file|filename|module)$/i;
const sourcePlace = /\.(?:go|rs|py|java|js)(?::\d{1,9})?$|^[A-Z]\w{0,100}$/;

export function statementOf(line: KeptLine): Statement {
  return { line, text: statementText(line), context: '', fatal: line.record.level === 'fatal' };
}

function tellingFields({ record }: KeptLine, text: string): string {
  return Object.entries(record.fields)
    .filter(([key, value]) => tellingField.test(key) && !text.includes(value))
    .filter(([key, value]) => !(bookkeeping.test(key) && sourcePlace.test(value)))
    .slice(0, limits.fields)
    .map(([key, value]) => ` ${key}=${truncate(value, limits.field)}`)
    .join('');
}

/** A statement with all that a rule may need to name its cause. */
export function fullStatement(
  line: KeptLine,
  lines: KeptLine[],
  fatal: boolean,
  text: string = statementText(line),
): Statement {
  const context = lines
    .filter(({ block, position }) => block !== null && position < line.position)
    .slice(-limits.contextLines)
    .map(({ record }) => abridge(readableLine(record), limits.contextLine))
    .join('\n');
  return { line, text: abridge(text + tellingFields(line, text), limits.text), context, fatal };
}
