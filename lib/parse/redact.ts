import { isFlag } from './flags';
import { redactKnownFormats } from './secrets/known-formats';
import { redactNamedValues } from './secrets/named-values';
import { isHarmless, isSecretName, REDACTED } from './secrets/names';
import { createKeyBodyRedactor, redactPrivateKeys } from './secrets/private-keys';

const VARIABLE_NAME = /(?:^|[\s"])name"?: "?(\w{1,64})"?,?\r?$/;
/** More than that pattern can match, so the rest of a line need not be searched. */
const VARIABLE_NAME_REACH = 80;
const VARIABLE_VALUE = /^(.{0,80}?\bvalue"?: )(.{1,65536}?)(,?\r?)$/;
const ASSIGNMENT = /^([\w.-]{1,100})=/;

/** Replaces credentials with `[redacted]`. JSON and logfmt stay parseable. */
export function redact(text: string): string {
  return redactKnownFormats(redactNamedValues(redactPrivateKeys(text)));
}

function hides(name: string, value: string): boolean {
  return isSecretName(name) && !isHarmless(name, value);
}

/** Like `redact`, for a command line, where a value may hold spaces or follow its flag. */
export function redactArgs(args: string[]): string[] {
  return args.map((arg, index) => {
    const previous = args[index - 1] ?? '';
    const followsFlag = isFlag(previous) && !/[=\s]/.test(previous) && !isFlag(arg);
    if (followsFlag && hides(previous, arg)) return REDACTED;
    const name = ASSIGNMENT.exec(arg)?.[1];
    // A shell script may open with an assignment too, and the rest of it is worth keeping.
    const isScript = /^-[a-z]{0,4}c$/.test(previous);
    if (name && !isScript && hides(name, arg.slice(name.length + 1))) return `${name}=${REDACTED}`;
    if (!/^-p.|^-[pa]$/.test(arg) && !/^-[pa]$/.test(previous)) return redact(arg);
    // What a flag of one letter means depends on the program.
    const command = args.slice(0, index + 1).join(' ');
    if (!redact(command).endsWith(REDACTED)) return redact(arg);
    return isFlag(arg) ? `-p${REDACTED}` : REDACTED;
  });
}

/**
 * Redacts only the secrets that span lines: a PEM private key, and an environment variable's `name`
 * and `value` in a manifest. It must see every line in order, and each still needs `redact`.
 */
export function createSpanningRedactor(): (line: string) => string {
  const redactKeyBody = createKeyBodyRedactor();
  let variable: string | undefined;
  return (line) => {
    const name = variable;
    variable = VARIABLE_NAME.exec(line.slice(-VARIABLE_NAME_REACH))?.[1];
    const [, before, value, after] = (name && VARIABLE_VALUE.exec(line)) || [];
    if (name && value && hides(name, value.replace(/^["']|["']$/g, '')))
      return `${before}"${REDACTED}"${after}`;
    return redactKeyBody(line);
  };
}

/** A `redact` for the consecutive lines of one text, which also knows the secrets that span lines. */
export function createLineRedactor(): (line: string) => string {
  const redactSpanning = createSpanningRedactor();
  return (line) => redact(redactSpanning(line));
}
