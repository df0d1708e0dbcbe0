import { shellCommand } from './shell';

/** A copy in which each suggested command names the context, so that none runs against another cluster. */
export function inContext<View>(view: View, context: string | null): View {
  if (context === null) return view;
  const named = (line: string, program: string, rest: string): string =>
    line.includes('context=')
      ? line
      : `${shellCommand(program, `--${program === 'helm' ? 'kube-' : ''}context=${context}`)} ${rest}`;
  return JSON.parse(JSON.stringify(view), (key, value: unknown) =>
    key === 'command' && typeof value === 'string'
      ? value.replace(/^(kubectl|helm|flux) (.*)/gm, named)
      : value,
  ) as View;
}
