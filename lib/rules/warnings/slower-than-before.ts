import { median, startsByRevision } from '../../attempt/start-time';
import { formatDuration, plural } from '../../text/format';
import { evidence } from '../kit/evidence';
import type { ControllerWarning, WarningRule } from '../rule';

/** Starts vary, so a regression must be large both as a ratio and in seconds. */
const regression = { ratio: 2, ms: 5000 };

export const slowerThanBefore: WarningRule = {
  id: 'slower-than-before',
  label: 'Slower than before',
  meaning: 'This revision takes much longer to start than the one before.',
  signs:
    'The median time from process start to workers, less any wait for the lease, is at least twice the earlier revision’s, and even its fastest start is 5 s above that one’s slowest. whyz must have read a start of each.',
  fix: 'Compare the two starts on the timeline, and see what changed. Raise its timeouts before it outgrows them.',
  forController({ attempts, revision }): ControllerWarning | null {
    const all = attempts.flatMap(({ attempt, cause }) => (cause ? [] : attempt));
    const latest = startsByRevision(all)
      .get(revision ?? '')
      ?.at(-1)?.attempt;
    if (!latest) return null;
    const starts = startsByRevision(
      all.filter(({ container }) => container?.name === latest.container?.name),
    );
    const now = starts.get(revision ?? '') ?? [];
    const before = [...starts].findLast(
      ([hash, own]) => hash !== revision && (own[0]?.attempt.startedAt ?? 0) < (latest.startedAt ?? 0),
    )?.[1];
    if (!before) return null;

    const [is, was] = [median(now.map(({ ms }) => ms)), median(before.map(({ ms }) => ms))];
    const slowestBefore = Math.max(...before.map(({ ms }) => ms));
    if (is < was * regression.ratio || Math.min(...now.map(({ ms }) => ms)) - slowestBefore < regression.ms)
      return null;
    return {
      about: latest,
      alike: now.map(({ attempt }) => attempt),
      summary: `This revision takes ${formatDuration(is)} to start, where the one before took ${formatDuration(was)}`,
      subject: 'start time',
      confidence: 'likely',
      evidence: [
        evidence(
          'inferred',
          `${formatDuration(is)} from process start to workers, as the median of ${plural(now.length, 'start')}`,
          latest.sync.finishedAt,
        ),
        evidence(
          'inferred',
          `${formatDuration(was)} for the revision before, as the median of ${plural(before.length, 'start')}`,
        ),
      ],
      nextSteps: [
        'Compare the two starts on the timeline, and see what changed. Raise its timeouts before it outgrows them.',
      ],
      happenedAt: latest.sync.finishedAt,
    };
  },
};
