import type { PodFact } from '../../lib/observations/facts';
import type { Observation } from '../../lib/observations/observation';
import { containerFact, podFact, workloadFact } from '../../lib/testing/facts';
import type { Recording } from '../recording/format';

export const startsAt = Date.UTC(2026, 0, 1, 3);
export const sampleKey = 'db/Deployment/db-operator';

export function workloadAt(at: number, namespace: string, name: string): Observation {
  const facts = { createdAt: at, pickedBecause: ['It holds a Lease.'], progressDeadlineMs: null };
  const workload = workloadFact({ uid: name, namespace, name, ...facts });
  return { type: 'workload', at, workload };
}

function oomKilledPod(at: number): PodFact {
  const container = containerFact({
    image: 'db-operator:1',
    args: [],
    memoryLimitBytes: 2 ** 27,
    restartCount: 3,
    state: {
      kind: 'waiting',
      reason: 'CrashLoopBackOff',
      message: 'back-off 40s restarting failed container',
    },
    lastState: {
      kind: 'terminated',
      runId: 'run-3',
      startedAt: at - 5000,
      finishedAt: at - 1000,
      exitCode: 137,
      reason: 'OOMKilled',
      message: null,
    },
  });
  return podFact('db-operator-1', {
    uid: 'pod-1',
    node: 'node-1',
    createdAt: startsAt,
    containers: [container],
  });
}

/** One minute that opens at 10 s. At 30 s the controller is seen to crash for lack of memory. */
export function sampleRecording(): Recording {
  const crashAt = startsAt + 30_000;
  return {
    header: { cluster: 'prod-eu', startsAt, endsAt: startsAt + 60_000, opensAt: startsAt + 10_000 },
    observations: [
      { type: 'connected', at: startsAt, cluster: 'prod-eu' },
      workloadAt(startsAt, 'db', 'db-operator'),
      { type: 'surveyed', at: startsAt + 1000, workloadsSeen: 4 },
      { type: 'pod', at: crashAt, controller: sampleKey, pod: oomKilledPod(crashAt) },
      {
        type: 'log',
        at: crashAt,
        controller: sampleKey,
        run: { podUid: 'pod-1', container: 'manager', id: 'run-3' },
        lines: [{ number: 1, at: crashAt - 4000, text: 'loading the inventory' }],
        afterGap: false,
        caughtUp: true,
      },
    ],
  };
}
