import type { SyncProgress } from '../../lib/view/entry';
import type { Deadline } from '../../lib/view/phases';
import { formatSeconds } from '../shared/time';

export type Forecast = NonNullable<SyncProgress['forecast']>;

export function isLate({ value }: Forecast, timeout: Deadline | undefined): boolean {
  return timeout !== undefined && value.endsAt > timeout.dueAt;
}

export function describeForecast(forecast: Forecast, timeout: Deadline | undefined, now: number): string {
  const { kind, endsAt } = forecast.value;
  if (endsAt <= now) return `${kind} is taking longer than forecast`;
  const needs = `${kind} needs about ${formatSeconds(endsAt - now)} more`;
  if (!timeout) return needs;
  const margin = formatSeconds(Math.abs(endsAt - timeout.dueAt));
  const limit = timeout.basis === 'inferred' ? 'the assumed timeout' : 'the timeout';
  return isLate(forecast, timeout)
    ? `Likely to time out: ${needs}, ${margin} past ${limit}`
    : `Likely to make it: ${needs}, ${margin} before ${limit}`;
}
