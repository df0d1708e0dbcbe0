import type { Answers, NodeState } from '../model/state';
import type { Attempt, Progress } from './attempt';
import type { AttemptFacts } from './facts';
import { readDeadlines } from './deadlines';
import { readElection, type LeaseContext } from './election';
import { endedBadly } from './ending';
import { readSilence, readStuckWorkers } from './hang';
import { readIdle } from './idle';
import { readLostWrite } from './lost-write';
import { isPartlySynced } from './partial-sync';
import { readPhases } from './phases';
import { probeFailure, readProbeKill } from './probe-kill';
import { readQueues } from './queues';
import { isSidecar } from './sidecar';
import { readStacks } from './stacks';
import { readSync } from './sync';

export interface AttemptContext extends LeaseContext {
  /** The sync timeout that an earlier run of this revision was seen to hit. */
  earlierTimeoutMs: number | null;
  /** Another pod of its revision is Ready. */
  hasReadyTwin: boolean;
  node: NodeState | null;
  answers: Answers;
}

/** How long a process that says nothing about its start must stay up to count as working. */
const stableAfterMs = 10_000;

/** Some keep their standbys out of a Service, by a check that only the leader passes or a port that only it opens. */
function isUnreadyByDesign(facts: AttemptFacts, hasReadyTwin: boolean): boolean {
  const { run } = facts;
  const signal = run?.signals.readyz;
  const silence = [signal?.available === false ? signal.why : '', probeFailure(facts, 'readiness')?.message];
  if (!run?.readyz.latest) return hasReadyTwin && /refused|nothing listens/i.test(silence.join());
  const reading = run.readyz.latest;
  const failing = reading.checks.filter((check) => !check.ok).map(({ name, reason }) => `${name} ${reason}`);
  const answers = failing.length > 0 ? failing : [reading.body ?? ''];
  return answers.every((answer) => /leader|elect|standby/i.test(answer));
}

function progressOf(
  facts: AttemptFacts,
  { election, sync, partlySynced }: Pick<Attempt, 'election' | 'sync' | 'partlySynced'>,
  hasReadyTwin: boolean,
): Progress {
  if (!facts.run) return 'waiting';
  if (facts.endedAt !== null) return 'ended';
  if (election?.role === 'standby' && (facts.ready || isUnreadyByDesign(facts, hasReadyTwin)))
    return 'standby';
  if (!facts.ready || election?.role === 'waiting') return 'starting';
  if (sync.state !== 'unseen') return sync.state === 'synced' || partlySynced ? 'working' : 'starting';
  const since = Math.max(facts.startedAt ?? 0, election?.acquiredAt ?? 0);
  return facts.until - since >= stableAfterMs ? 'working' : 'starting';
}

export function interpret(given: AttemptFacts, context: AttemptContext): Attempt {
  const facts = given.run?.withoutStatus ? { ...given, crashed: endedBadly(given.lines) } : given;
  const election = readElection(facts, context);
  const sync = readSync(facts);
  const probeKill = readProbeKill(facts);
  const idle = readIdle(facts, election, sync, context.node);
  const { earlierTimeoutMs, hasReadyTwin } = context;
  const deadlines = readDeadlines(facts, { election, sync, probeKill, earlierTimeoutMs });
  const partlySynced = isPartlySynced(facts, sync, deadlines);
  return {
    election,
    sync,
    isSidecar: isSidecar(facts, election),
    partlySynced,
    probeKill,
    progress: progressOf(facts, { election, sync, partlySynced }, hasReadyTwin),
    silence: partlySynced ? null : readSilence(facts, election, sync),
    stuckWorkers: readStuckWorkers(facts),
    stacks: readStacks(facts),
    idle,
    lostWrite: readLostWrite(facts),
    answers: context.answers,
    phases: readPhases(facts, election, sync, idle),
    deadlines,
    queues: readQueues(facts, election),
    ...facts,
  };
}
