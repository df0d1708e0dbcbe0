import type { Framework, Milestone, Reconcile } from './read/framework';
import { means, objectName, sourceFailing } from './read/wording';

/** Its text format puts the object before the message. */
const OBJECT =
  /^\[([a-z\d][\w.:/-]{0,320})\] (?=(?:Handler|Timer|Daemon) '|Request attempt|Throttling|Patching|\w{1,20} is processed)/;
const HANDLER = String.raw`^(?:\[\S{1,320}\] )?(?:Handler|Timer|Daemon) '([^']{1,200})' `;
const defaultBackoffMs = 60_000;
/** It asks for these on its own account, and does without them. */
const OPTIONAL = 'customresourcedefinitions|namespaces|(?:cluster)?kopfpeerings';

function handlerFailed(handler: string, rest: string): Reconcile | null {
  if (/will ignore/i.test(rest)) return null;
  // Handlers raise this to wait for something, so only its repeating tells of trouble.
  if (rest.startsWith('temporarily:')) return { failed: true, handler };
  const seconds = /try again in ([\d.]{1,12}) seconds/.exec(rest)?.[1];
  const retryMs = seconds
    ? Number(seconds) * 1000
    : rest.includes('Will retry')
      ? defaultBackoffMs
      : Infinity;
  return { failed: true, handler, retryMs };
}

// It logs no sync and exports no metrics. It does not list the kinds that it serves, so when one is missing
// and no handler has run, whyz takes that for its only kind.
export const kopf: Framework = {
  name: 'kopf',
  signature: /\] kopf\.[\w.]{1,20} {1,20}\[[A-Z]|Initial authentication has (?:been initiated|finished)/,
  logsEveryReconcile: true,
  milestones: [
    ...means<Milestone>(
      { kind: 'shutdown' },
      /^(?:Signal \w{1,10} is received|Stop-flag is raised)\. Operator is stopping/,
    ),
    ...means<Milestone>({ kind: 'leader-seen', holder: null }, /^Pausing operations in favour of /),
    ...means<Milestone>({ kind: 'lease-acquired', lease: null }, /^Resuming operations after the pause/),
    {
      pattern: /^Unresolved resources cannot be served \(try creating their CRDs\): (.{1,300})/,
      read: (_, [, selectors = '']) => {
        const name = /(?:any_name|plural|kind|singular|shortcut)='([\w.-]{1,253})'/.exec(selectors)?.[1];
        const group = /^[^)]*group='([\w.-]{1,253})'/.exec(selectors)?.[1];
        const source = [name ?? selectors.split(/[ ,]/)[0], group].filter(Boolean).join('.');
        return { kind: 'source-skipped', source, why: 'not-served', resumes: true };
      },
    },
    {
      pattern: new RegExp(
        String.raw`^Request attempt \S{1,10} failed; [\w ]{1,20}: GET \S{1,300}?/v\d\w{0,20}(?:/namespaces/[\w-]{1,63})?/(?!${OPTIONAL})([a-z\d]{1,63})(?:\?\S{0,300})? -> (.*)`,
      ),
      read: (_, [, resource, error = '']) => sourceFailing(resource, error),
    },
    {
      pattern: /^Watcher for ([a-z\d]{1,63})\.\S{1,300} has failed: (.*)/,
      read: (_, [, resource, error = '']) => sourceFailing(resource, error),
    },
  ],
  reconciles: [
    { pattern: new RegExp(`${HANDLER}succeeded`), read: (_, [, handler]) => ({ failed: false, handler }) },
    {
      pattern: new RegExp(`${HANDLER}failed (.{0,120})`),
      read: (_, [, handler = '', rest = '']) => handlerFailed(handler, rest),
    },
  ],
  origin: ({ message, fields }) => {
    const part = (key: string): string | undefined =>
      new RegExp(`"${key}": ?"([^"]+)"`).exec(fields.object ?? '')?.[1];
    return { object: OBJECT.exec(message)?.[1] ?? objectName(part('namespace'), part('name')) };
  },
  phrases: {
    survivable: new RegExp(
      String.raw`^Request attempt .{1,40}: GET \S{1,300}/(?:${OPTIONAL})(?:\?\S{0,300})? -> `,
    ),
    apiClient: /\bkopf\.(?:_cogs\.)?clients\b|kubernetes(?:_asyncio)?\.client|pykube/,
  },
};
