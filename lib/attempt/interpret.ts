import type { Answers, NodeState } from '../model/state';
import type { Attempt, AttemptFacts, Progress } from './attempt';
import { readDeadlines } from './deadlines';
import { readElection, type Election, type LeaseContext } from './election';
import { endedBadly } from './ending';
import { readSilence, readStuckWorkers } from './hang';
import { readIdle } from './idle';
import { readLostWrite } from './lost-write';
import { readPhases } from './phases';
import { readProbeKill } from './probe-kill';
import { readQueues } from './queues';
import { readStacks } from './stacks';
import { readSync, type Sync } from './sync';

export interface AttemptContext extends LeaseContext {
  /** The sync timeout that an earlier run of this revision was seen to hit. */
  earlierTimeoutMs: number | null;
  node: NodeState | null;
  answers: Answers;
}

/** How long a process that says nothing about its start must stay up to count as working. */
const stableAfterMs = 10_000;

/** Some controllers keep their standbys out of a Service by a check that only the leader passes. */
function isUnreadyByDesign({ run }: AttemptFacts): boolean {
  const reading = run?.readyz.latest;
  const failing =
    reading?.checks.filter((check) => !check.ok).map(({ name, reason }) => `${name} ${reason}`) ?? [];
  const answers = failing.length > 0 ? failing : [reading?.body ?? ''];
  return answers.every((answer) => /leader|elect|standby/i.test(answer));
}

function progressOf(facts: AttemptFacts, election: Election | null, sync: Sync): Progress {
  if (!facts.run) return 'waiting';
  if (facts.endedAt !== null) return 'ended';
  if (election?.role === 'standby' && (facts.ready || isUnreadyByDesign(facts))) return 'standby';
  if (!facts.ready || election?.role === 'waiting') return 'starting';
  if (sync.state !== 'unseen') return sync.state === 'synced' ? 'working' : 'starting';
  const since = Math.max(facts.startedAt ?? 0, election?.acquiredAt ?? 0);
  return facts.until - since >= stableAfterMs ? 'working' : 'starting';
}

export function interpret(given: AttemptFacts, context: AttemptContext): Attempt {
  const facts = given.run?.untold ? { ...given, crashed: endedBadly(given.lines) } : given;
  const election = readElection(facts, context);
  const sync = readSync(facts);
  const probeKill = readProbeKill(facts);
  const idle = readIdle(facts, election, sync, context.node);
  return {
    election,
    sync,
    probeKill,
    progress: progressOf(facts, election, sync),
    silence: readSilence(facts, election, sync),
    stuckWorkers: readStuckWorkers(facts),
    stacks: readStacks(facts),
    idle,
    lostWrite: readLostWrite(facts),
    answers: context.answers,
    phases: readPhases(facts, election, sync, idle),
    deadlines: readDeadlines(facts, {
      election,
      sync,
      probeKill,
      earlierTimeoutMs: context.earlierTimeoutMs,
    }),
    queues: readQueues(facts, election),
    ...facts,
  };
}
