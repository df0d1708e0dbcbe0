import { formatDuration, plural } from '../../../lib/text/format';
import type { ControllerEntry, QueueSummary } from '../../../lib/view/entry';
import type { Evidence, PlacedFinding } from '../../../lib/view/finding';
import type { Page } from '../page';
import { writeList } from './lists';
import { describeRepeatingError } from '../../../lib/view/summary';

/** What the answer rests on. `now` is null for saved text, which has no present. */
export function writeProof(page: Page, entry: ControllerEntry, now: number | null): void {
  const finding = entry.cause ?? entry.warnings[0];
  const otherWarnings = entry.warnings.filter(({ summary }) => summary !== entry.headline);

  writeList(page, 'Evidence', finding?.evidence.map((item) => evidenceText(item, now)) ?? []);
  writeList(page, 'Pod', finding?.pod ? [placeOf(finding)] : []);
  writeList(
    page,
    'Warnings',
    otherWarnings.map(({ summary }) => summary),
  );
  writeList(
    page,
    'Ignored',
    entry.ignored.map(({ id, summary }) => `${id}: ${summary}`),
  );
  writeList(page, 'Errors', entry.cause ? [] : entry.repeatingErrors.map(describeRepeatingError));
  writeList(page, 'Checks', checksOf(entry));
  writeList(page, 'Caches', cachesOf(entry));
  writeList(page, 'Queues', queuesOf(entry));
  if (now !== null) writeList(page, 'Deadline', deadlineOf(entry, now));
}

export function evidenceText({ source, file, line, at, text }: Evidence, now: number | null): string {
  if (line !== undefined) return `${file ?? source} line ${line}: ${text}`;
  const age = at !== undefined && now !== null && now - at >= 1000 ? `, ${formatDuration(now - at)} ago` : '';
  return `${file ?? source}${age}: ${text}`;
}

function placeOf({ pod, container, pods }: PlacedFinding): string {
  const others = pods > 1 ? `, and ${plural(pods - 1, 'other pod')}` : '';
  return `${pod}${container ? ` (container ${container})` : ''}${others}`;
}

function checksOf({ failingChecks, headline }: ControllerEntry): string[] {
  const checks = failingChecks.map(({ name, reason }) => `${name} fails: ${reason ?? 'no reason given'}`);
  return [...new Set(checks)].filter((check) => !headline.endsWith(check));
}

function cachesOf({ sync, verdict }: ControllerEntry): string[] {
  if (!sync.value) return [];
  const { synced, started, pending } = sync.value;
  // Beside a finding, what is in order only gets in the way.
  if (pending.length === 0 && verdict !== 'healthy') return [];
  const failingFirst = pending.toSorted((a, b) => Number(b.error !== null) - Number(a.error !== null));
  return [
    `${synced} of ${started} synced`,
    ...failingFirst.map(({ loop, source, error }) => {
      return `${source}${loop ? ` (for ${loop})` : ''} ${error ? `fails: ${error}` : 'has not synced'}`;
    }),
  ];
}

function queuesOf({ queues, verdict }: ControllerEntry): string[] {
  const filled = queues.filter(({ depth, reconciles }) => depth.value !== 0 || reconciles.value?.failed);
  if (verdict !== 'healthy') return filled.filter(({ depth }) => depth.value !== null).map(queueText);
  const empty = queues.length - filled.length;
  return [...filled.map(queueText), ...(empty > 0 ? [plural(empty, 'empty queue')] : [])];
}

function queueText({ name, depth, limit, drainSeconds, workers, reconciles, retries }: QueueSummary): string {
  if (depth.basis === 'unknown') return `${name}: depth unknown (${depth.why})`;
  const drain =
    drainSeconds.value === null ? 'not draining' : `drains in ${formatDuration(drainSeconds.value * 1000)}`;
  const { failed = 0, succeeded = 0 } = reconciles.value ?? {};
  const facts = [
    `${depth.value} waiting`,
    limit.value && `${limit.value.kind} limit ${Math.round(limit.value.items)}`,
    drainSeconds.basis !== 'unknown' && depth.value > 0 && drain,
    workers.value && `${workers.value.busy} of ${plural(workers.value.total, 'worker')} busy`,
    failed > 0 && `${failed} of ${plural(failed + succeeded, 'reconcile')} failed`,
    failed > 0 && retries.value && `${retries.value} put back to retry`,
  ];
  return `${name}: ${facts.filter(Boolean).join(', ')}`;
}

function deadlineOf({ deadline }: ControllerEntry, now: number): string[] {
  if (!deadline) return [];
  const time = formatDuration(deadline.dueAt - now);
  const left = deadline.dueAt <= now ? 'due now' : deadline.id === 'back-off' ? `in ${time}` : `${time} left`;
  return [`${deadline.label}: ${left}${deadline.basis === 'inferred' ? ' (assumed)' : ''}`];
}
