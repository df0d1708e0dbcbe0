import type { Attempt } from '../../attempt/attempt';
import { probeBudgetMs, type KillingProbe } from '../../attempt/probe-kill';
import type { NextStep } from '../../observations/observation';
import { formatDuration } from '../../text/format';
import { patchContainer, step } from '../kit/commands';
import { eventEvidence, livedMs } from '../kit/evidence';
import type { CauseRule, Diagnosis } from '../rule';

const generousStartMs = 300_000;

function allowLongerStart(attempt: Attempt, probe: KillingProbe): NextStep {
  const spec = attempt.container?.probes[probe];
  const allowedMs = Math.max(generousStartMs, 2 * (spec ? probeBudgetMs(spec) : 0));
  const timing = { periodSeconds: 5, failureThreshold: Math.ceil(allowedMs / 5000) };
  const httpGet = spec?.http && {
    path: spec.http.path,
    port: spec.http.port,
    scheme: spec.http.scheme.toUpperCase(),
  };
  const startupProbe = attempt.container?.probes.startup ? timing : httpGet && { httpGet, ...timing };
  const text = `If it only starts slowly, give it ${formatDuration(allowedMs)} with a startup probe${startupProbe ? ':' : '.'}`;
  return step(text, startupProbe ? patchContainer(attempt, { startupProbe }) : null);
}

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
