import type { Framework, Milestone, Reconcile } from './read/framework';
import { means, workersStarted } from './read/wording';

const wholeLoopFailed = /^(?:Unhandled Error: )?([A-Z][\w-]{1,150}) reconciliation failed: /;
const keyFailed = /^(?:Unhandled Error: )?"([^"]{1,150})" controller failed to sync "([^"]{1,320})"/;

// OpenShift’s operators stand on it. It neither logs nor counts a successful sync, and its metrics need a
// token.
export const libraryGo: Framework = {
  name: 'library-go',
  signature: /\bbase_controller\.go:\d/,
  syncTimeoutMs: 600_000,
  milestones: [
    ...means<Milestone>({ kind: 'shutdown' }, /^Shutting down worker of \S{1,200} controller/),
    { pattern: /^Starting #1 worker of (\S{1,200}) controller/, read: (_, [, loop]) => workersStarted(loop) },
  ],
  reconciles: [
    ...means<Reconcile>({ failed: true, wholeLoop: true }, wholeLoopFailed),
    ...means({ failed: true }, keyFailed),
  ],
  origin: ({ message, error }) => {
    const text = error ?? message;
    const [, loop, object] = wholeLoopFailed.exec(text) ?? keyFailed.exec(text) ?? [];
    return loop ? { loop, object } : null;
  },
  phrases: { packages: /^github\.com\/openshift\/library-go[/.]/ },
};
