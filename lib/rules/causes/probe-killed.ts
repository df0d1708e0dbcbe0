import { earliestKillMs, latestKillMs, probeBudgetMs } from '../../attempt/probe-kill';
import type { ProbeFact } from '../../observations/facts';
import { formatDuration } from '../../text/format';
import { containerLabel } from '../kit/commands';
import { eventEvidence, evidence, livedMs } from '../kit/evidence';
import { allowLongerStart } from '../kit/longer-start';
import type { CauseRule, Diagnosis } from '../rule';

function adviceFor(answer: string): string {
  if (/statuscode: 40[0-5]|HTTP response to HTTPS|malformed HTTP/.test(answer))
    return 'It answers, but not to this request. Correct the probe’s path, port or scheme.';
  if (/statuscode/.test(answer))
    return 'It answers with an error. Request the same path with ?verbose to see which check fails.';
  if (/timeout|timed out|deadline exceeded/i.test(answer))
    return 'It does not answer in time. Raise timeoutSeconds or its CPU limit, and check that the node can reach the port.';
  return 'Check that the probe’s port and path are ones that it serves, and that its timeout allows for CPU throttling.';
}

/** It depends on when in its period the first probe comes. The countdown shows the shorter. */
function allowanceOf(spec: ProbeFact): string {
  const bounds = [earliestKillMs(spec), probeBudgetMs(spec)].sort((a, b) => a - b);
  return [...new Set(bounds.map((ms) => formatDuration(ms)))].join(' to ');
}

export const probeKilled: CauseRule = {
  id: 'probe-killed',
  label: 'Killed by probe',
  meaning: 'The kubelet killed it because its startup or liveness probe failed.',
  signs:
    'The kubelet’s probe and kill events, with no error that names a root. A run that had gone silent is [startup-hang](#startup-hang).',
  fix: 'Add a startup probe whose budget covers the start. Check the probe’s port and path, and that its timeout allows for CPU throttling.',
  fromOutcome(attempt): Diagnosis | null {
    const { probeKill, container, run } = attempt;
    if (!probeKill) return null;
    const { probe, failure } = probeKill;
    const sign = failure ?? probeKill.killing;
    const spec = container?.probes[probe];
    const lived = livedMs(attempt);
    const hadStarted = run?.readyAt != null || attempt.sync.state === 'synced';
    const neverPassed = spec != null && !hadStarted && lived !== null && lived <= latestKillMs(spec);
    const path =
      spec?.http?.path ?? /https?:\/\/[^\s/]{1,300}(\/[^\s":]{0,200})/.exec(failure?.message ?? '')?.[1];
    const name = `${probe} probe${path ? ` ${path}` : ''}`;
    const budget = neverPassed ? ` before it had started: the probe allows ${allowanceOf(spec)}` : '';
    const answer = failure?.message.replace(/^.{0,60}?probe (?:failed|errored)[^:]{0,60}:\s?/, '') ?? '';
    const measured =
      neverPassed &&
      evidence('status', `It ran for ${formatDuration(lived)}, against a budget of ${allowanceOf(spec)}`);
    return {
      summary: `The ${name} killed ${containerLabel(attempt)}${budget}${answer && `${budget ? ';' : ':'} ${answer}`}`,
      subject: name,
      confidence: probeKill.certain ? 'certain' : 'likely',
      evidence: [sign && eventEvidence(sign), measured],
      nextSteps: [!hadStarted && allowLongerStart(attempt, probe), adviceFor(answer)],
    };
  },
};
