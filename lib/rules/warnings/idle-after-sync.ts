import type { Attempt } from '../../attempt/attempt';
import type { Idle } from '../../attempt/idle';
import { formatDuration, listOf, plural } from '../../text/format';
import { evidence, logEvidence } from '../kit/evidence';
import type { Warning, WarningRule } from '../rule';

function whatWaited(
  { waiting }: Idle,
  { answers, until }: Attempt,
): { subject: string; clause: string; proof: Warning['evidence'] } {
  if (waiting.kind === 'first-work')
    return { subject: 'first work', clause: 'before its first work', proof: [] };
  if (waiting.kind === 'queue') {
    const proof = [
      evidence('metrics', `${plural(waiting.depth, 'item')} queued, and no worker had taken one`),
    ];
    return { subject: waiting.queue, clause: `while queue ${waiting.queue} held work`, proof };
  }
  const { pods = [], total = 0 } = answers.waitingPods.get(waiting.node) ?? {};
  const waits = pods.map(
    (pod) =>
      `${pod.namespace}/${pod.name}${pod.until === null ? '' : ` (${formatDuration((pod.until ?? until) - pod.since)})`}`,
  );
  return {
    subject: waiting.node,
    clause: `while node ${waiting.node}${total > 0 ? ` and ${plural(total, 'pod')}` : ''} waited for its network`,
    proof: [
      waiting.message && evidence('node', `NotReady: ${waiting.message}`),
      waiting.readyAt !== null && evidence('node', `${waiting.node} turned Ready`, waiting.readyAt),
      waits.length > 0 && evidence('cluster', `Waiting to start: ${listOf(waits)}`),
    ],
  };
}

export const idleAfterSync: WarningRule = {
  id: 'idle-after-sync',
  label: 'Idle while work waited',
  meaning:
    'It had synced, and did nothing while work waited. Often its first pass ran on an empty cache, and it then slept a full period.',
  signs:
    '5 s of doing nothing after sync, with proof that work waited: a queue, a `whyz/first-work` line, or a Node waiting for the network while this pod mounts the CNI configuration.',
  fix: 'Wait for the cache before the first pass, or run a pass on each event as well as on the timer.',
  traits: { isAboutStart: true },
  forAttempt(attempt): Warning | null {
    const { idle } = attempt;
    if (!idle) return null;
    const { subject, clause, proof } = whatWaited(idle, attempt);
    const start = idle.afterSync ? 'after its caches had synced' : 'after starting';
    const idled =
      idle.to === null ? 'It has been idle' : `It sat idle for ${formatDuration(idle.to - idle.from)}`;
    return {
      summary: `${idled} ${start}, ${clause}`,
      subject,
      confidence: 'likely',
      evidence: [
        evidence(
          'inferred',
          idle.afterSync ? 'Its caches had synced, and it had finished starting' : 'Its last start-up line',
          idle.from,
        ),
        idle.firstWork && logEvidence(idle.firstWork),
        ...proof,
      ],
      nextSteps: [
        'Its first pass probably ran on an empty cache, and it then slept a full period. Call WaitForCacheSync before that pass, or run one on each event too.',
      ],
      happenedAt: idle.to,
    };
  },
};
