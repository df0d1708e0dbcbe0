import type { Attempt } from '../../attempt/attempt';
import { ownSyncTimeout } from '../../attempt/ending';
import { provesStart, statementsOf } from '../../attempt/statements';
import { onWorkload, rollBack, step } from '../kit/commands';
import { configWordings, settingMentions, type SettingKind } from '../kit/config-wordings';
import { flagIn, pathIn, variableIn } from '../kit/names';
import { panicOf } from '../kit/panic-of';
import { blame } from '../kit/quote';
import type { Statement } from '../kit/statement';
import { anyOf, capture, firstWording } from '../kit/wording';
import type { CauseRule, Diagnosis } from '../rule';
import { suspectsOfCrash } from '../suspects/last-words';

/** Bugs, failed launches and waits, whose messages may mention a setting in passing. */
const otherRoot = anyOf(
  /runtime error:|nil pointer|nil map|interface conversion|flag redefined|duplicate metrics|NullPointer|IndexOutOfBounds|ClassCast|AttributeError|NoneType/,
  /Cannot read propert|is not a function|ReferenceError|NoClassDefFound|ClassNotFound|NoSuchMethod|ModuleNotFound|ImportError|Cannot find module|MODULE_NOT_FOUND/,
  /shared (?:libraries|object)|fork\/exec|\bexec[ :]|caches? to (?:be )?sync|leader ?election lost|context (?:canceled|deadline)|OutOfMemory/,
);

const kinds: Record<SettingKind, { lead: string; advice: string; field: string }> = {
  jvm: {
    lead: 'The JVM rejects an option',
    advice:
      'Correct the option, which may come from JAVA_OPTS or JAVA_TOOL_OPTIONS. JVM sizes end in m or g, not Mi or Gi.',
    field: 'env',
  },
  flag: {
    lead: 'Its arguments are wrong',
    advice:
      'Correct the flag. Flags change between releases, so check that the chart and the image belong together.',
    field: 'args',
  },
  variable: {
    lead: 'An environment variable is missing or wrong',
    advice: 'Set the variable in the container’s env.',
    field: 'env',
  },
  file: {
    lead: 'A file that it reads is missing or wrong',
    advice: 'Check that the file is mounted at that path, and that its content is valid for this release.',
    field: 'volumeMounts',
  },
  setting: {
    lead: 'Its configuration is wrong',
    advice: 'Correct the setting that the error names.',
    field: 'args',
  },
};

interface Found {
  kind: SettingKind;
  words: string;
  plain?: true;
}

function subjectOf(kind: SettingKind, text: string, words: string): string | null {
  const fromWords = text.slice(Math.max(0, text.indexOf(words) - 1));
  if (kind === 'jvm' || kind === 'flag')
    return (
      flagIn(fromWords) ??
      capture(fromWords, /["']([\w+:=.-]{2,80})["']/, /\bnode: ([\w.-]{2,80})/) ??
      flagIn(text)
    );
  if (kind === 'variable') return variableIn(fromWords) ?? variableIn(text);
  return pathIn(text, words) ?? variableIn(text) ?? flagIn(text);
}

/** Many programs log an error and exit without a word more; a saved log shows no exit. */
function closesLog({ line, text }: Statement, { run, lines }: Attempt): boolean {
  if (!run?.withoutStatus || line.record.level !== 'error' || line.repeats > 1) return false;
  return statementsOf(lines).at(-1) === line && !lines.some(provesStart) && !/retry|again|requeu/i.test(text);
}

function diagnosis(error: Statement, found: Found, attempt: Attempt): Diagnosis {
  const { text, context } = error;
  const { lead, advice, field } = kinds[found.kind];
  const named = subjectOf(found.kind, text, found.words);
  // A parser rarely knows the name of the file that it was given.
  const subject =
    named ??
    (found.kind === 'file' ? capture(context, /(\/[\w./-]{1,200}\.(?:ya?ml|json|toml|conf|ini))\b/) : null);
  const noToken = /kubernetes\.io\/serviceaccount/.test(text);
  return blame(error, {
    lead,
    words: found.words,
    subject,
    stated: found.plain ?? false,
    nextSteps: [
      noToken ? 'Mount its service account’s token: set automountServiceAccountToken to true.' : advice,
      step(
        'Compare what it is given with what this release expects:',
        onWorkload(attempt, ['get'], '-o', `jsonpath={.spec.template.spec..${field}}`),
      ),
      rollBack(attempt, 'If the last rollout brought this, go back:'),
    ],
  });
}

export const badConfig: CauseRule = {
  id: 'bad-config',
  label: 'Bad configuration',
  meaning: 'It rejects a flag, an environment variable, a JVM option or a configuration file.',
  signs:
    'A flag parser’s, file parser’s or validator’s error, or a required value that is missing. Vaguer wordings count only in a fatal error. A fatal error that no rule explains is a likely match if it names a flag, variable, setting or configuration file.',
  fix: 'Correct the setting that the finding names. Flags change between releases, so check that the chart and the image belong together.',
  // A process that has started has read its own settings, though it may look up a variable late.
  faultOf: ({ text }) =>
    configWordings.some(({ kind, pattern }) => kind === 'variable' && pattern.test(text))
      ? 'controller'
      : 'object',
  fromError(error, attempt): Diagnosis | null {
    const fatal = error.fatal || closesLog(error, attempt);
    const found = firstWording(
      error.text,
      fatal ? configWordings : configWordings.filter(({ plain }) => plain),
    );
    // JSON comes from servers as often as from files.
    if (
      found &&
      /^invalid character|end of JSON/.test(found.words) &&
      !firstWording(error.text, settingMentions) &&
      !pathIn(error.text, found.words)
    )
      return null;
    return found && !otherRoot.test(error.text) ? diagnosis(error, found, attempt) : null;
  },
  // Authors word their own checks in any way, but they name what was set.
  fromOutcome(attempt): Diagnosis | null {
    const { crashed, lines, sync } = attempt;
    if (!crashed || panicOf(attempt) || sync.timeout || ownSyncTimeout(lines)) return null;
    const error = suspectsOfCrash(attempt).find(({ fatal }) => fatal);
    const found = error && firstWording(error.text, settingMentions);
    return found && !otherRoot.test(error.text) ? diagnosis(error, found, attempt) : null;
  },
};
