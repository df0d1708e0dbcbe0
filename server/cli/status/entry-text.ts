import type { NextStep } from '../../../lib/observations/observation';
import { abridge, formatDuration, plural } from '../../../lib/text/format';
import type { ControllerEntry, QueueSummary, Verdict } from '../../../lib/view/entry';
import type { Evidence, PlacedFinding } from '../../../lib/view/finding';
import { describeSample } from '../../../lib/view/summary-rollout';
import type { Page, Style } from './page';

export const verdictLooks: Record<Verdict, { mark: string; word: string; style: Style }> = {
  failing: { mark: '✕', word: 'failing', style: 'red' },
  starting: { mark: '◔', word: 'starting', style: 'blue' },
  'at-risk': { mark: '!', word: 'at risk', style: 'yellow' },
  unknown: { mark: '?', word: 'unknown', style: 'bold' },
  healthy: { mark: '✓', word: 'healthy', style: 'green' },
};

const mostItems = 5;
const mostQuoted = 400;
const labelWidth = 9;

export function writeAnswer(page: Page, entry: ControllerEntry): void {
  const { mark, word, style } = verdictLooks[entry.verdict];
  page.prose('', `${mark} ${word.toUpperCase()} ${entry.key}`, style);
  page.prose('  ', entry.headline, 'bold');
  page.prose('  ', factsOf(entry).join(' · '));
}

export function writeDetails(page: Page, entry: ControllerEntry, now: number): void {
  const finding = entry.cause ?? entry.warnings[0];
  const otherWarnings = entry.warnings.filter(({ summary }) => summary !== entry.headline);

  writeList(page, 'Pod', finding?.pod ? [placeOf(finding)] : []);
  writeList(page, 'Evidence', finding?.evidence.map(evidenceText) ?? []);
  writeList(
    page,
    'Warnings',
    otherWarnings.map(({ summary }) => summary),
  );
  writeList(page, 'Checks', checksOf(entry));
  writeList(page, 'Sources', sourcesOf(entry));
  writeList(page, 'Queues', queuesOf(entry));
  writeList(page, 'Deadline', deadlineOf(entry, now));
}

/** The next steps, then where the manual explains each finding. */
export function writeAdvice(page: Page, entry: ControllerEntry): void {
  writeSteps(page, stepsOf(entry));
  writeList(page, 'Manual', [...new Set(findingsOf(entry).map(({ id }) => `docs/causes.md#${id}`))]);
}

function findingsOf({ cause, warnings }: ControllerEntry): PlacedFinding[] {
  return [...(cause ? [cause] : []), ...warnings];
}

/** Several findings may give the same step, such as the way back. */
export function stepsOf(entry: ControllerEntry): NextStep[] {
  const steps = findingsOf(entry).flatMap(({ nextSteps }) => nextSteps);
  return [...new Map(steps.map((step) => [JSON.stringify(step), step])).values()];
}

export function writeSteps(page: Page, steps: NextStep[], label: string = 'Next'): void {
  steps.forEach(({ text, command, snippet }, index) => {
    page.prose(leadOf(label, index), text);
    for (const block of [command, snippet]) {
      if (block) page.command(' '.repeat(leadOf('', 0).length + 2), block);
    }
  });
}

export function leadOf(label: string, index: number): string {
  return `  ${(index === 0 ? label : '').padEnd(labelWidth)}- `;
}

export function writeList(page: Page, label: string, items: string[]): void {
  const shown = items.length > mostItems + 1 ? items.slice(0, mostItems) : items;
  const rest = items.length > shown.length ? [`and ${items.length - shown.length} more (see --json)`] : [];
  [...shown, ...rest].forEach((item, index) => page.prose(leadOf(label, index), abridge(item, mostQuoted)));
}

function factsOf({
  cause,
  ready,
  desired,
  restarts,
  examined,
  sample,
  judgedByReadiness,
}: ControllerEntry): string[] {
  return [
    cause && `${cause.id} (${cause.confidence})`,
    `${ready}/${desired} ready`,
    restarts + examined > 0 && `${plural(restarts, 'restart')}, ${plural(examined, 'run')} examined`,
    sample && describeSample(sample),
    judgedByReadiness && 'judged by readiness',
  ].filter((fact) => typeof fact === 'string');
}

function placeOf({ pod, container, pods }: PlacedFinding): string {
  const others = pods > 1 ? `, and ${plural(pods - 1, 'other pod')}` : '';
  return `${pod}${container ? ` (container ${container})` : ''}${others}`;
}

function evidenceText({ source, file, line, text }: Evidence): string {
  return `${file ?? source}${line === undefined ? '' : ` line ${line}`}: ${text}`;
}

function checksOf({ failingChecks }: ControllerEntry): string[] {
  return [
    ...new Set(failingChecks.map(({ name, reason }) => `${name} fails: ${reason ?? 'no reason given'}`)),
  ];
}

function sourcesOf({ sync }: ControllerEntry): string[] {
  if (!sync.value) return [];
  const { synced, started, pending } = sync.value;
  const failingFirst = pending.toSorted((a, b) => Number(b.error !== null) - Number(a.error !== null));
  return [
    `${synced} of ${started} synced`,
    ...failingFirst.map(({ loop, source, error }) => {
      return `${source}${loop ? ` (for ${loop})` : ''} ${error ? `fails: ${error}` : 'is pending'}`;
    }),
  ];
}

function queuesOf({ queues }: ControllerEntry): string[] {
  const filled = queues.filter(({ depth }) => depth.value !== 0);
  const empty = queues.length - filled.length;
  return [...filled.map(queueText), ...(empty > 0 ? [plural(empty, 'empty queue')] : [])];
}

function queueText({ name, depth, limit, drainSeconds, workers }: QueueSummary): string {
  if (depth.basis === 'unknown') return `${name}: depth unknown (${depth.why})`;
  const drain =
    drainSeconds.value === null ? 'not draining' : `drains in ${formatDuration(drainSeconds.value * 1000)}`;
  const facts = [
    `${depth.value} waiting`,
    limit.value && `${limit.value.kind} limit ${Math.round(limit.value.items)}`,
    drainSeconds.basis !== 'unknown' && drain,
    workers.value && `${workers.value.busy} of ${plural(workers.value.total, 'worker')} busy`,
  ];
  return `${name}: ${facts.filter(Boolean).join(', ')}`;
}

function deadlineOf({ deadline }: ControllerEntry, now: number): string[] {
  if (!deadline) return [];
  const left = deadline.dueAt > now ? `${formatDuration(deadline.dueAt - now)} left` : 'due now';
  return [`${deadline.label}: ${left}${deadline.basis === 'inferred' ? ' (assumed)' : ''}`];
}
