import type { Attempt } from '../../attempt/attempt';
import { probeBudgetMs, type KillingProbe } from '../../attempt/probe-kill';
import type { NextStep } from '../../observations/observation';
import { formatDuration } from '../../text/format';
import { patchContainer, step } from './commands';

const generousStartMs = 300_000;

export function allowLongerStart(attempt: Attempt, probe: KillingProbe): NextStep {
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
