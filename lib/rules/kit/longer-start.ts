import type { Attempt } from '../../attempt/attempt';
import { probeBudgetMs, type KillingProbe } from '../../attempt/probe-kill';
import type { NextStep } from '../../observations/observation';
import { formatDuration } from '../../text/format';
import { containerPath, onWorkload, step } from './commands';

const generousStartMs = 300_000;

export function allowLongerStart(attempt: Attempt, probe: KillingProbe, neededMs: number = 0): NextStep {
  const { probes, name } = attempt.container ?? {};
  const spec = probes?.[probe];
  const allowedMs = Math.max(generousStartMs, 2 * neededMs, 2 * (spec ? probeBudgetMs(spec) : 0));
  const path = spec && containerPath(attempt);
  const startup = `${path}/startupProbe`;
  const patch = [
    { op: 'test', path: `${path}/name`, value: name },
    // A copy keeps the host, the headers and the timeout, which whyz does not hold and may not show.
    ...(probes?.startup ? [] : [{ op: 'copy', from: `${path}/livenessProbe`, path: startup }]),
    { op: 'add', path: `${startup}/periodSeconds`, value: 5 },
    { op: 'add', path: `${startup}/failureThreshold`, value: Math.ceil(allowedMs / 5000) },
  ];
  return step(
    `If it only starts slowly, give it ${formatDuration(allowedMs)} with a startup probe:`,
    path ? onWorkload(attempt, ['patch'], '--type=json', '-p', JSON.stringify(patch)) : null,
  );
}

export function allowLongerSync(kind: string | null): string {
  return `Raise its cache-sync timeout, or narrow ${kind ? `its watch of ${kind}` : 'its watches'} by namespace or label.`;
}
