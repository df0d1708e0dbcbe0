import type { Attempt } from '../../attempt/attempt';
import type { Evidence } from '../../view/finding';
import { abridge } from '../../text/format';
import { containerLabel, describe, rollBack } from '../kit/commands';
import { logEvidence } from '../kit/evidence';
import { unwrapped } from '../kit/obstacle-cause';
import { blockerOf } from '../kit/obstacles';
import { statementOf } from '../kit/statement';
import type { CauseRule, Diagnosis } from '../rule';

const advice = {
  platform:
    'The binary does not fit the node’s processor, or a script lacks its #! line. Build the image for the node, or select other nodes.',
  library:
    'Build the binary against the libraries of the image that it runs in, add the missing one, or link it statically.',
  missing:
    'Check the command against the image. If the file is there, its interpreter or loader is not: look for CRLF in a script, or a glibc binary in a musl or scratch image.',
  mode: 'Make the file executable for the pod’s user, and check that no volume hides it.',
  code: 'The image lacks code that its entrypoint loads. Check the build, the command and the search path.',
};

/** Each pattern's group is the thing at fault. */
const wordings: [RegExp, keyof typeof advice][] = [
  [/(?:exec:? "?([^\s:"]{1,300})"?: )?exec format error|cannot execute binary file/i, 'platform'],
  [/(?:loading shared librar(?:ies:|y)|ImportError:) ([^\s:]{1,200}\.so[\d.]{0,20})/, 'library'],
  [/([^\s:/]{1,100}): cannot open shared object file/, 'library'],
  [/Error relocating ([^\s:]{1,300}): |symbol lookup error: ([^\s:]{1,300})/, 'library'],
  [/version [`']((?:GLIBC|GLIBCXX|CXXABI|OPENSSL)_[\w.]{1,20})' not found/, 'library'],
  [
    /(\S{1,200}): bad interpreter|cannot execute: required file not found|^(?:\/usr\/bin\/)?env: (?:can't execute )?(\S{1,100}): No such file/,
    'missing',
  ],
  [
    /(?:^exec (\S{1,300}):|exec user process caused:?|exec container process .{1,300}:) "?permission denied/i,
    'mode',
  ],
  [
    /(?:^exec (\S{1,300}):|exec user process caused:?|exec container process .{1,300}:) "?(?:no such file|operation not permitted)/i,
    'missing',
  ],
  [/^\[(?:FATAL tini \(\d{1,9}\)\] exec (\S{1,300}) failed|dumb-init\] (\S{1,300}): )/, 'missing'],
  [
    /exec: "([^"]{1,300})": (?:executable file not found|stat )|executable file [`'](\S{1,300})[`'] not found/,
    'missing',
  ],
  [/([^\s:]{1,200}): command not found/, 'missing'],
  // A shell signs with the script's name, which need not end in sh.
  [/^\S{1,200}: (?:line )?\d{1,6}: exec: ([^\s:]{1,300}): not found/, 'missing'],
  [
    /^\S{0,200}sh: (?:\S{1,200}: )?(?:(?:line )?\d{1,6}: )?(?:exec: )?(?:line \d{1,6}: )?([^\s:]{1,300}): not found/,
    'missing',
  ],
  [/^\S{0,200}sh: (?:(?:line )?\d{1,6}: )?(?:exec: )?([^\s:]{1,300}): No such file or directory/, 'missing'],
  [
    /^\S{0,200}sh: (?:(?:line )?\d{1,6}: )?exec: (?:line \d{1,6}: )?([^\s:]{1,300}): (?:cannot execute: )?Permission denied/,
    'mode',
  ],
  [
    /Could not find or load main class (\S{1,300})|(?:Unable to access|Invalid or corrupt) jarfile (\S{1,300})|no main manifest attribute|UnsupportedClassVersionError/,
    'code',
  ],
  [
    /(?:ModuleNotFoundError|ImportError|python[\d.]{0,5}): (?:No module named|can't open file) '?([^\s']{1,300})/,
    'code',
  ],
  [/Error(?: \[ERR_MODULE_NOT_FOUND\])?: Cannot find (?:module|package) '([^']{1,300})'/, 'code'],
];

function recognise(text: string): { subject: string | null; advice: string } | null {
  for (const [pattern, kind] of wordings) {
    const match = pattern.exec(text.slice(0, 2000));
    if (match) return { subject: match.slice(1).find(Boolean) ?? null, advice: advice[kind] };
  }
  return null;
}

function diagnosis(attempt: Attempt, said: string, evidence: Evidence[]): Diagnosis {
  const known = recognise(said);
  const lead = `${containerLabel(attempt)} cannot be executed`;
  const check = /permission denied/i.test(said)
    ? advice.mode
    : describe(
        attempt,
        'Check its command, user and mounts against the image, and the runtime’s log on its node:',
      );
  return {
    summary: `${lead}: ${abridge(said, 238 - lead.length)}`,
    subject: known?.subject ?? (attempt.container?.args[0] || attempt.container?.name || null),
    confidence: known ? 'certain' : 'likely',
    evidence,
    nextSteps: [
      known ? known.advice : check,
      rollBack(attempt, 'If an earlier revision ran, go back to it meanwhile:'),
    ],
  };
}

/** Loaders and shells write without a level, and a runtime's stack or the launcher's note may follow. */
function fromLastLines(attempt: Attempt): Diagnosis | null {
  const unindented = attempt.lines
    .slice(-40)
    .filter(({ text }) => !/^(?:\s|$|\}|Node\.js v|Require stack|- )/.test(text));
  const found = unindented
    .slice(-3)
    .map(statementOf)
    .findLast(({ text }) => recognise(text));
  return found ? diagnosis(attempt, found.text, [logEvidence(found.line)]) : null;
}

export const execFailed: CauseRule = {
  id: 'exec-failed',
  label: 'Cannot execute',
  meaning: 'The container’s program could not be launched.',
  signs:
    'The runtime, a shell or a loader reports a missing or unrunnable executable, a wrong architecture, or a missing library, class or module. Exit code 126 or 127 alone makes it likely.',
  fix: 'Check `command` against the image, and the image’s architecture against the node’s. Rebuild an image that lacks a library.',
  fromStatus(attempt): Diagnosis | null {
    const blocker = blockerOf(attempt, 'exec-failed');
    return (
      blocker && diagnosis(attempt, unwrapped(blocker.main.message) || blocker.main.reason, blocker.evidence)
    );
  },
  fromError({ line, text }, attempt): Diagnosis | null {
    return recognise(text) && diagnosis(attempt, text, [logEvidence(line)]);
  },
  fromOutcome(attempt): Diagnosis | null {
    if (!attempt.crashed || attempt.probeKill) return null;
    const { exitCode, message } = attempt.run?.end ?? {};
    const told = message && recognise(message) ? diagnosis(attempt, message, []) : fromLastLines(attempt);
    if (told || (exitCode !== 126 && exitCode !== 127)) return told;
    const meaning = exitCode === 127 ? 'a command or library was not found' : 'a command is not executable';
    return diagnosis(
      attempt,
      `exit code ${exitCode} means that ${meaning}`,
      attempt.lines.slice(-2).map((line) => logEvidence(line)),
    );
  },
};
