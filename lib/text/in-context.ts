import { shellCommand } from './shell';

/** Copies only what leads to a command, since every view of every controller passes through here. */
function withCommands(value: unknown, change: (command: string) => string): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const given = value as Record<string, unknown>;
  let result = given;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    const old = given[key];
    const now = key === 'command' && typeof old === 'string' ? change(old) : withCommands(old, change);
    if (Object.is(now, old)) continue;
    if (result === given) result = Object.assign(Array.isArray(value) ? [] : {}, given);
    result[key] = now;
  }
  return result;
}

/** The view with each suggested command naming the context, so that none runs against another cluster. */
export function inContext<View>(view: View, context: string | null): View {
  if (context === null) return view;
  const named = (line: string, program: string, rest: string): string =>
    line.includes('context=')
      ? line
      : `${shellCommand(program, `--${program === 'helm' ? 'kube-' : ''}context=${context}`)} ${rest}`;
  return withCommands(view, (command) => command.replace(/^(kubectl|helm|flux) (.*)/gm, named)) as View;
}
