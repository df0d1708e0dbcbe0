import { controllerKey } from '../../../lib/observations/key';
import type { ControllerDetail } from '../../../lib/view/detail';
import type { ControllerEntry } from '../../../lib/view/entry';
import type { IncidentReport } from '../../../lib/view/incident';
import type { Report } from '../../../server/feed/report';
import type { RunningWhyz } from '../../e2e/whyz';
import type { Row } from '../measure';
import { HOUR, MINUTE, type Plan, type Release, type Schedule } from './plan';
import { timedGet } from './serving';

export const INCIDENTS_PATH = '/api/incidents?since=336h';
const TARGET_MS = 1000;
const CAUSE = 'rbac-denied';
/** Hours into the history, out of order so that no answer prepares the next. Two are in a shared fault. */
const LIST_HOURS = [157, 72.3, 300, 13, 240.3, 116, 205];

interface Loop extends Release {
  key: string;
}

function keyOf({ subject }: Schedule): string {
  return controllerKey({ ...subject, kind: 'Deployment' });
}

function loopsOf({ schedules }: Plan): Loop[] {
  return schedules.flatMap((schedule) =>
    schedule.releases
      .filter(({ crashes }) => crashes)
      .map((release) => ({ ...release, key: keyOf(schedule) })),
  );
}

function assertVerdict({ key, verdict, cause }: ControllerEntry, at: number, loops: Loop[]): void {
  const crashes = loops.some((loop) => loop.key === key && loop.from < at && at < loop.to);
  if (crashes ? cause?.id === CAUSE : verdict !== 'unknown' && verdict !== 'failing') return;
  const truth = crashes ? `crashing with ${CAUSE}` : 'sound';
  throw new Error(`At ${rfc3339(at)}, whyz calls ${key} ${verdict} (${cause?.id}), though it was ${truth}.`);
}

function rfc3339(at: number): string {
  return new Date(at).toISOString();
}

function slowest(label: string, times: number[]): Row {
  return {
    label: `${label}, slowest of ${times.length}`,
    measured: { value: Math.max(...times), unit: 'ms' },
    target: { of: 'value', atMost: TARGET_MS },
    details: { times },
  };
}

export async function pastListRows(whyz: RunningWhyz, plan: Plan): Promise<Row[]> {
  const loops = loopsOf(plan);
  const times: number[] = [];
  let doubted = 0;
  for (const at of LIST_HOURS.map((hours) => plan.from + hours * HOUR)) {
    const { ms, body } = await timedGet<Report>(whyz, `/api/controllers?at=${rfc3339(at)}`);
    const { controllers, source } = body;
    if (source.past?.missing !== null)
      throw new Error(
        `whyz did not show ${rfc3339(at)}: ${source.past?.missing?.text ?? 'it showed the present'}`,
      );
    if (controllers.length !== plan.schedules.length)
      throw new Error(
        `At ${rfc3339(at)}, whyz has ${controllers.length} controllers of ${plan.schedules.length}.`,
      );
    for (const entry of controllers) assertVerdict(entry, at, loops);
    doubted += controllers.filter(
      ({ verdict, cause }) => verdict !== 'healthy' && cause?.id !== CAUSE,
    ).length;
    times.push(ms);
  }
  return [
    { ...slowest('A past moment', times.slice(0, 1)), label: 'A past moment, first after a start' },
    slowest('A past moment', times),
    // Format 1 keeps few renewals of a lease, so a past one can look expired.
    { label: 'Sound controllers not called healthy at those', measured: { value: doubted, unit: 'count' } },
  ];
}

export async function pastDetailRow(whyz: RunningWhyz, plan: Plan): Promise<Row> {
  const loops = loopsOf(plan);
  const times: number[] = [];
  for (const { key, from } of loops.filter((_, index) => index % 13 === 0)) {
    // In the loop, and well after it was mended.
    for (const at of [from + 20 * MINUTE, from + 5 * HOUR]) {
      const { ms, body } = await timedGet<ControllerDetail>(
        whyz,
        `/api/controllers/${key}?at=${rfc3339(at)}`,
      );
      assertVerdict(body, at, loops);
      times.push(ms);
    }
  }
  return slowest('One controller at a past moment', times);
}

export async function incidentRows(whyz: RunningWhyz, plan: Plan): Promise<Row[]> {
  const { ms, body } = await timedGet<IncidentReport>(whyz, INCIDENTS_PATH);
  if (body.notes.length > 0) throw new Error(`The incidents are incomplete: ${body.notes.join(' ')}`);
  const loops = loopsOf(plan);
  for (const loop of loops) {
    const found = body.incidents.filter(
      ({ key, cause, from, to }) =>
        key === loop.key && cause.id === CAUSE && from < loop.to && (to ?? Infinity) > loop.from,
    );
    if (found.length !== 1)
      throw new Error(`The crash loop of ${loop.key} at ${rfc3339(loop.from)} is ${found.length} incidents.`);
  }
  return [
    { label: 'The incidents of 14 days', measured: { value: ms, unit: 'ms' } },
    {
      label: 'Incidents listed',
      measured: { value: body.incidents.length, unit: 'count' },
      peer: { name: 'crash loops', value: loops.length },
    },
  ];
}
