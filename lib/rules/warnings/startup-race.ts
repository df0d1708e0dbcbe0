import { formatDuration } from '../../text/format';
import { livedMs } from '../kit/evidence';
import type { ControllerWarning, WarningRule } from '../rule';

/** Later than this, a panic is no longer about the order of start-up. */
const duringStartMs = 15_000;

export const startupRace: WarningRule = {
  id: 'startup-race',
  label: 'Startup race',
  meaning: 'It panics on some starts and survives others, so restarts hide the bug.',
  signs: 'A panic within 15 s of starting, in a pod that also had a start that survived.',
  fix: 'Start the goroutine in the stack only once what it needs is set up.',
  traits: { isAboutStart: true },
  forController({ attempts, revision }): ControllerWarning | null {
    const ofRevision = attempts.filter(({ attempt }) => attempt.run && attempt.pod?.revision === revision);
    const early = ofRevision.filter(
      ({ attempt, cause }) => cause?.id === 'panic' && (livedMs(attempt) ?? Infinity) <= duringStartMs,
    );
    const latest = early.toSorted((a, b) => a.attempt.until - b.attempt.until).at(-1);
    if (!latest?.cause) return null;

    const { cause } = latest;
    const starts = ofRevision.filter(
      ({ attempt }) => attempt.container?.name === latest.attempt.container?.name,
    );
    const alike = early.filter((judged) => judged.cause?.subject === cause.subject);
    const longest = Math.max(...alike.map(({ attempt }) => livedMs(attempt) ?? 0));
    // A pod that died must also have got past that point, or its node or its configuration is the difference.
    const struck = new Set(alike.map(({ attempt }) => attempt.pod?.uid));
    const survived = starts
      .filter(({ attempt }) => struck.has(attempt.pod?.uid))
      .some(
        ({ attempt }) =>
          !attempt.crashed && attempt.run?.readyAt != null && (livedMs(attempt) ?? 0) > longest + 2000,
      );
    if (!survived) return null;

    const within = formatDuration(Math.max(1, Math.ceil(longest / 1000)) * 1000);
    const place =
      cause.subject === null ? '' : `, ${alike.length > 1 ? 'at the same place:' : 'at'} ${cause.subject}`;
    return {
      about: latest.attempt,
      alike: alike.map(({ attempt }) => attempt),
      summary: `${alike.length} of ${starts.length} starts of this revision died within ${within} of starting${place}`,
      subject: cause.subject,
      confidence: 'likely',
      evidence: cause.evidence,
      nextSteps: [
        'Restarts hide this bug, so it will strike again. Send the panic’s stack to the controller’s maintainers.',
        'Its goroutine probably starts before something that it needs is set up. Start it only once set-up is done.',
      ],
      stack: cause.stack,
      happenedAt: latest.attempt.until,
    };
  },
};
