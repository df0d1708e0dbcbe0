import { probeBudgetMs } from '../../attempt/probe-kill';
import { formatDuration } from '../../text/format';
import { eventEvidence, livedMs } from '../kit/evidence';
import { allowLongerStart } from '../kit/longer-start';
import type { CauseRule, Diagnosis } from '../rule';

export const probeKilled: CauseRule = {
  id: 'probe-killed',
  fromOutcome(attempt): Diagnosis | null {
    const { probeKill, container, run } = attempt;
    if (!probeKill) return null;
    const { probe, failure } = probeKill;
    const spec = container?.probes[probe];
    const lived = livedMs(attempt);
    const hadStarted = run?.readyAt != null || attempt.sync.state === 'synced';
    const neverPassed =
      spec != null && !hadStarted && lived !== null && lived <= probeBudgetMs(spec) + 35_000;
    const why = neverPassed
      ? ` before it had started: the probe allows at most ${formatDuration(probeBudgetMs(spec))}`
      : failure
        ? `: ${failure.message.replace(/^.{0,60}probe (?:failed|errored): /, '')}`
        : '';
    return {
      summary: `The ${probe} probe killed ${container ? `container ${container.name}` : 'it'}${why}`,
      subject: `${probe} probe`,
      confidence: probeKill.certain ? 'certain' : 'likely',
      evidence: failure ? [eventEvidence(failure)] : [],
      nextSteps: [
        ...(hadStarted ? [] : [allowLongerStart(attempt, probe)]),
        {
          text: 'Check that the probe’s port and path are ones that it serves, and that its timeout allows for CPU throttling.',
        },
      ],
    };
  },
};
