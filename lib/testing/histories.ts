/** Random histories of one controller, as collectors that miss nothing and are never late report them. */
import fc from 'fast-check';
import type { TerminatedState } from '../observations/facts';
import type { Observation } from '../observations/observation';
import { epoch, probeFact } from './facts';
import * as lines from './lines';
import { FakeCluster } from './fake-cluster';
import type { FakePod } from './fake-pod';

const exitCodes = { panic: 2, denied: 1, 'out-of-memory': 137, 'probe-kill': 143 };
type Ending = keyof typeof exitCodes;

interface RunPlan {
  becomesReady: boolean;
  /** Rounds of log lines and readings. */
  rounds: number;
  linesPerRound: number;
  ending: Ending;
  backsOff: boolean;
}

interface PodPlan {
  /** How many different events tell of a volume that it had to wait for. */
  failedMounts: number;
  runs: RunPlan[];
  lastRunEnds: boolean;
}

const runPlan = fc.record<RunPlan>({
  becomesReady: fc.boolean(),
  rounds: fc.nat(3),
  linesPerRound: fc.constantFrom(1, 3, 3, 130),
  ending: fc.constantFrom(...(Object.keys(exitCodes) as Ending[])),
  backsOff: fc.boolean(),
});
/** More runs than the model keeps. */
const longCrashLoop = runPlan.map((run) => Array.from({ length: 45 }, () => ({ ...run, rounds: 0 })));
const podPlan = fc.record<PodPlan>({
  failedMounts: fc.constantFrom(0, 0, 0, 1, 2, 3, 55),
  runs: fc.oneof({ arbitrary: fc.array(runPlan, { maxLength: 4 }), weight: 30 }, longCrashLoop),
  lastRunEnds: fc.boolean(),
});

/** For each replica, the pods that bore its name one after another. The first replica leads. */
export const historyPlans = fc.array(fc.array(podPlan, { minLength: 1, maxLength: 2 }), {
  minLength: 1,
  maxLength: 3,
});

class RecordedCluster extends FakeCluster {
  // Without an initialiser, because the base class observes while it is constructed.
  declare told: Observation[] | undefined;

  override observe(observation: Parameters<FakeCluster['observe']>[0]): void {
    (this.told ??= []).push({ ...observation, at: this.now });
  }
}

function work(fake: FakeCluster, pod: FakePod, plan: RunPlan, holder: string | null): void {
  pod.log(lines.electionStarted);
  const acquiredAt = fake.wait(1).now;
  if (holder) {
    fake.lease(holder);
    pod.log(lines.leaseAcquired, lines.sourceStarted('Secret'));
  }
  pod.readyz({ informers: 'not synced' });
  fake.wait(2);
  if (plan.becomesReady) pod.log(...(holder ? [lines.workersStarted()] : [])).ready();
  for (let round = 1; round <= plan.rounds; round++) {
    fake.wait(3);
    const chatter = Array.from({ length: plan.linesPerRound }, (_, item) => lines.info('Checked', { item }));
    pod.log(...chatter, lines.error('Reconciler error', `try ${round} met a conflict`));
    pod.readyz({ informers: plan.becomesReady ? null : 'not synced' }).metrics({ depth: round * 7 });
    if (holder) fake.lease(holder, { acquiredAt });
  }
}

function lastWords(fake: FakeCluster, pod: FakePod, ending: Ending): void {
  if (ending === 'panic') pod.log(lines.goPanic('assignment to entry in nil map'));
  if (ending === 'denied')
    pod.log(lines.watchFailed('Secret', lines.forbidden('secrets')), lines.syncTimedOut('Secret'));
  if (ending !== 'probe-kill') return;
  for (const failure of ['context deadline exceeded', 'HTTP probe failed with statuscode: 500']) {
    fake.wait(5);
    pod.event('Unhealthy', `Liveness probe failed: ${failure}`);
  }
  pod.event('Killing', 'Container manager failed liveness probe, will be restarted', 'Normal');
}

function crash(fake: FakeCluster, pod: FakePod, { ending, backsOff }: RunPlan, startedAt: number): void {
  lastWords(fake, pod, ending);
  const reason = ending === 'out-of-memory' ? 'OOMKilled' : 'Error';
  const exitCode = exitCodes[ending];
  const times = { startedAt, finishedAt: fake.wait(1).now };
  const end: TerminatedState = {
    kind: 'terminated',
    runId: pod.run.id,
    ...times,
    exitCode,
    reason,
    message: null,
  };
  pod.change({ ready: false, state: end }).log();
  if (backsOff) pod.die(exitCode, reason).event('BackOff', 'Back-off restarting failed container manager');
  else pod.change({ state: { kind: 'waiting', reason: 'ContainerCreating', message: null }, lastState: end });
  fake.wait(backsOff ? 40 : 1);
}

function live(fake: FakeCluster, plan: PodPlan, replica: number, generation: number): FakePod {
  const name = `db-operator-${replica}`;
  const probes = { startup: null, liveness: probeFact(), readiness: null };
  const pod = fake.pod(`${name}.${generation}`, { probes }, { name, revision: `r${generation}` });
  for (let volume = 1; volume <= plan.failedMounts; volume++) {
    fake.wait(1);
    pod.event(
      'FailedMount',
      `MountVolume.SetUp failed for volume "v${volume}" : secret "s${volume}" not found`,
    );
  }
  for (const [index, run] of plan.runs.entries()) {
    const startedAt = fake.wait(1).now;
    pod.start().event('Started', 'Started container manager', 'Normal');
    work(fake, pod, run, replica === 0 ? `${name}_${generation}-${index}` : null);
    if (index < plan.runs.length - 1 || plan.lastRunEnds) crash(fake, pod, run, startedAt);
  }
  return pod;
}

export function historyOf(replicas: PodPlan[][]): Observation[] {
  const fake = new RecordedCluster({ kind: 'StatefulSet', desired: replicas.length });
  for (const [replica, pods] of replicas.entries()) {
    fake.now = epoch;
    for (const [generation, plan] of pods.entries()) {
      const pod = live(fake, plan, replica, generation);
      fake.wait(2);
      if (generation < pods.length - 1) pod.remove();
    }
  }
  return (fake.told ?? []).toSorted((a, b) => a.at - b.at);
}
