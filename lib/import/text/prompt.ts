/** Whose log a line is, as far as a command or a prefix tells. */
export interface LogOwner {
  namespace: string | null;
  pod: string | null;
  container: string | null;
}

export interface Prompt extends LogOwner {
  previous: boolean;
  /** What the command asked for, such as `deploy/web`. It keeps logs apart when no pod is named. */
  target: string | null;
  /** A tool's marker, path or label names the owner, so every line is a log's, whatever it looks like. */
  isCertain: boolean;
}

export const noPrompt: Prompt = {
  namespace: null,
  pod: null,
  container: null,
  previous: false,
  target: null,
  isCertain: false,
};

/** Prompts that nothing else looks like, whatever command follows. */
const plainPrompt =
  /^(?:\([\w.-]{1,40}\) )?(?:[$❯➜]|\[?[\w.-]{1,40}@[\w.-]{1,80}[: ][^$#%"]{0,120}[$#%]|(?:ba|z)?sh-[\d.]{1,6}[$#]|(?:PS |[A-Z]:\\)[^>"]{0,160}>(?=.|$) ?)(?: |$|(?<=> ?))/;
/** Any other prompt, or none, is known by its command. */
const knownCommand =
  /^(?:[^\t"{=]{0,120}?[$#%>❯›»λ✗] {1,3})?(?:sudo )?(?:(?:microk8s[ .]|k3s )?(?:kubectl(?:\.exe)?|oc|kc?) (?:-\S{1,200} (?:[^\s-]\S{0,200} )?){0,6}(?:logs?|describe|get|events) |(?:docker|crictl|podman|docker[ -]compose) logs\b)/;
const mayBePrompt = /^[^\t"{=]{0,200}?(?:[$#%>❯➜]|\b(?:logs?|describe|get|events)\b|kubectl)/;

const takesValue =
  /^(?:-[nclsv]|--(?:namespace|container|selector|context|kubeconfig|cluster|user|server|token|as|tail|since|since-time|limit-bytes|max-log-requests|request-timeout))$/;
const objectName = /^[a-z\d][a-z\d.-]{0,252}$/;

/** Null unless the line is a shell's prompt, with or without a command. */
export function readPrompt(line: string): Prompt | null {
  if (line.startsWith('{')) return null;
  const text = line.slice(0, 1000).replace(/^[\s>]+/, '');
  if (!mayBePrompt.test(text) || !(plainPrompt.test(text) || knownCommand.test(text))) return null;
  const command = /(?:^|[\s>])(?:kubectl(?:\.exe)?|oc|kc?) ([^|>;&]*)/.exec(text)?.[1];
  return command ? readLogsCommand(command) : noPrompt;
}

function readLogsCommand(command: string): Prompt {
  const words = command.replace(/["']/g, '').trim().split(/\s+/);
  const flags = new Map<string, string>();
  const operands: string[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, flag, value] = /^(--?[\w-]+)=(.*)$/.exec(word) ?? /^(-[ncl])(.+)$/.exec(word) ?? [];
    if (flag) flags.set(flag, value ?? '');
    else if (takesValue.test(word)) flags.set(word, words.shift() ?? '');
    else if (word.startsWith('-')) flags.set(/^-f?pf?$/.test(word) ? '-p' : word, 'true');
    // The 2 of `2>&1` is left over from the redirection.
    else if (word !== '2') operands.push(word);
  }
  const [verb, target, container] = operands;
  if (verb !== 'logs' && verb !== 'log') return noPrompt;
  const name = (text: string | undefined): string | null => (text && objectName.test(text) ? text : null);
  return {
    namespace: name(flags.get('-n') ?? flags.get('--namespace')),
    pod: name(target?.replace(/^(?:pods?|po)\//, '')),
    container: name(flags.get('-c') ?? flags.get('--container') ?? container),
    previous: (flags.get('-p') ?? flags.get('--previous')) === 'true',
    target: target ?? flags.get('-l') ?? flags.get('--selector') ?? null,
    isCertain: false,
  };
}
