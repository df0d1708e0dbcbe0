import type { Attempt } from '../../attempt/attempt';
import { blockedSender, describeFrame } from '../../attempt/stacks';
import { isApplicationFrame } from '../../frameworks/read/frames';
import type { QueueSample } from '../../model/metrics-history';
import { containerLabel } from '../kit/commands';
import { evidence, logEvidence, stackEvidence, stackView } from '../kit/evidence';
import type { CauseRule, Diagnosis } from '../rule';
import { excerpt } from '../kit/shorten';

/** A busy queue can touch its limit; one that is past its start gets longer to show that it moves. */
const fullForMs = { starting: 4000, working: 10_000, busy: 60_000 };

const saysFull = /(?:queue|channel)(?: \S{1,80})? (?:is )?(?:full|at capacity)\b|\bQueueFull\b/i;

interface FullQueue {
  name: string;
  limit: number;
  since: number;
  /** Its own counters show that nothing was taken off. */
  provenStill: boolean;
}

/** The unbroken run of readings at the limit with which the samples end. */
function readingsAtLimit(samples: QueueSample[], limit: number): QueueSample[] {
  const read = samples.filter(({ depth }) => depth !== null);
  const last = read.at(-1);
  return read.slice(
    read.findLastIndex(({ depth, workCount }) => (depth ?? 0) < limit || workCount !== last?.workCount) + 1,
  );
}

function fullQueue({ queues, run, progress, sync, lines }: Attempt): FullQueue | null {
  for (const { name, limit } of queues.value ?? []) {
    if (limit.value?.kind !== 'hard') continue;
    const readings = readingsAtLimit(run?.metrics.queues.get(name) ?? [], limit.value.items);
    const [first, last] = [readings[0], readings.at(-1)];
    if (!first || !last) continue;
    // Gauges cannot show items leaving a queue that is refilled at once, but a log that goes on suggests it.
    const stillLogs = lines.some(({ at, milestone }) => milestone === null && (at ?? 0) > first.at + 2000);
    if (stillLogs && last.workCount === null && progress === 'working') continue;
    const pace = progress !== 'working' ? 'starting' : (last.workCount ?? 0) > 0 ? 'busy' : 'working';
    if (last.at - first.at < fullForMs[pace]) continue;
    // A workqueue has no reader until its caches have synced, and that is the thing to explain.
    if (sync.state === 'pending' && last.workCount !== null) continue;
    return { name, limit: limit.value.items, since: first.at, provenStill: last.workCount !== null };
  }
  return null;
}

const nextSteps = [
  'Restarting will not help: it fills the queue again. Raise the queue’s capacity, or reduce what is put in at start.',
  'To fix it for good, start the queue’s consumer before its producer, or use an unbounded workqueue.',
];

export const queueFull: CauseRule = {
  id: 'queue-full',
  label: 'Queue full',
  meaning: 'A bounded queue has filled, and nothing takes items off it.',
  signs:
    'A hard limit reached with nothing taken off for 4 s (10 s once the controller works, 60 s once it has finished items), or a dump in which the main goroutine, a worker or a handler is blocked on a channel send. Also an error that says a queue is full, if it is fatal or repeats.',
  fix: 'A restart fills it again. Raise the capacity for now. Then start the consumer before the producer, or use an unbounded workqueue.',
  traits: { isHang: true, isAboutQueue: true, saysItsWarnings: true },
  fromError({ line, text, fatal }): Diagnosis | null {
    // One dropped item is a busy moment.
    if (!saysFull.test(text) || (!fatal && line.repeats < 2)) return null;
    return {
      summary: `A queue is full: ${excerpt(text, saysFull.exec(text)?.[0] ?? '', 200)}`,
      subject: line.record.fields.queue ?? null,
      confidence: 'likely',
      evidence: [logEvidence(line)],
      nextSteps,
    };
  },
  fromOutcome(attempt): Diagnosis | null {
    const { stacks, silence, stuckWorkers, container } = attempt;
    const queue = fullQueue(attempt);
    const isHung = queue !== null || silence !== null || stuckWorkers !== null || stacks?.lines != null;
    const sender = stacks && isHung ? blockedSender(stacks, queue !== null) : null;
    const frame = sender?.frames.find(isApplicationFrame);
    const where = container?.name ? ` in ${containerLabel(attempt)}` : '';
    const proof = stacks && sender ? stackEvidence(stacks, sender, 'Blocked on a channel send in') : [];
    const stack = stacks && sender ? stackView(sender, 'Blocked on a channel send', stacks) : undefined;

    if (queue) {
      const readings = evidence(
        'metrics',
        `The queue reached its limit of ${queue.limit}, and every later reading is the same`,
        queue.since,
      );
      return {
        summary: `Queue ${queue.name}${where} is full at ${queue.limit}, and nothing is taken off it`,
        subject: queue.name,
        confidence: queue.provenStill || sender ? 'certain' : 'likely',
        evidence: [readings, ...proof],
        nextSteps,
        stack,
      };
    }
    if (!frame) return null;
    return {
      summary: `A queue${where} is full: ${describeFrame(frame)} is blocked on a channel send`,
      subject: describeFrame(frame),
      confidence: 'likely',
      evidence: proof,
      nextSteps,
      stack,
    };
  },
};
