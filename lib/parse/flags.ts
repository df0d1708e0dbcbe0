/** A negative number, or `-` for standard input, is a value. */
export function isFlag(arg: string): boolean {
  return /^--?[A-Za-z]/.test(arg);
}

function isNamed(name: string, names: string[] | RegExp): boolean {
  if (Array.isArray(names)) return names.some((wanted) => wanted.replace(/^--?/, '') === name);
  // Unlike `test`, `search` keeps no state in a global pattern.
  return name.search(names) >= 0;
}

/**
 * The last value given to any of these flags; `'true'` for a flag without one. A pattern is
 * tried on the name without its dashes. A bare `--` does not end the search, because wrappers
 * such as `tini --` put the real command after it.
 */
export function flagValue(args: string[], names: string[] | RegExp): string | null {
  let value: string | null = null;
  for (const [index, arg] of args.entries()) {
    if (!isFlag(arg)) continue;
    const equals = arg.indexOf('=');
    const name = (equals < 0 ? arg : arg.slice(0, equals)).replace(/^--?/, '');
    if (!isNamed(name, names)) continue;
    const next = args[index + 1];
    if (equals >= 0) value = arg.slice(equals + 1);
    else value = next === undefined || next === '--' || isFlag(next) ? 'true' : next;
  }
  return value;
}
