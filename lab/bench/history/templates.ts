import { createHash } from 'node:crypto';
import type { Observation, ObservationOf } from '../../../lib/observations/observation';
import { demoPath } from '../../../server/recording/demo';
import { readRecording } from '../../../server/recording/read';
import type { Release, Subject } from './plan';

/** Real observations of one Deployment in the demo recording. */
export interface Template {
  subject: Subject;
  revision: string;
  startsAt: number;
  json: string;
}

export interface Templates {
  nodes: ObservationOf<'node'>[];
  /** Two pods start, and one leads. */
  start: Template;
  /** The last reading of each kind from those pods. */
  readings: Template;
  /** A pod starts, is denied a permission, and exits. */
  crash: Template;
}

const START_MS = 8000;

export function ofType<Type extends Observation['type']>(
  observations: Observation[],
  type: Type,
): ObservationOf<Type>[] {
  return observations.filter((each): each is ObservationOf<Type> => each.type === type);
}

export function needed<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new Error(`The demo recording no longer has ${what}.`);
  return value;
}

export async function loadTemplates(): Promise<Templates> {
  const { observations } = await readRecording(demoPath);
  const about = (namespace: string): Observation[] =>
    observations.filter((each) =>
      each.type === 'workload'
        ? each.workload.namespace === namespace
        : 'controller' in each && each.controller.startsWith(`${namespace}/`),
    );
  const sound = about('certificates');
  const startedAt = needed(sound[0], 'a sound controller').at + START_MS;
  const latest = new Map(
    [...ofType(sound, 'readyz'), ...ofType(sound, 'metrics')].map((each) => [each.type + each.run.id, each]),
  );
  const denied = about('billing');
  const exit = ofType(denied, 'pod').find(({ pod }) => pod.containers[0]?.state.kind === 'terminated');
  // The end of its log arrives just after its status.
  const exitedAt = needed(exit, 'a crash').at + 500;
  return {
    nodes: [...new Map(ofType(observations, 'node').map((each) => [each.node.name, each])).values()],
    start: templateOf(sound, ({ at }) => at <= startedAt),
    readings: templateOf(sound, (each) => [...latest.values()].some((reading) => reading === each)),
    crash: templateOf(denied, ({ at }) => at <= exitedAt),
  };
}

function templateOf(all: Observation[], wanted: (observation: Observation) => boolean): Template {
  const { at, workload } = needed(ofType(all, 'workload')[0], 'a workload');
  const { pod } = needed(ofType(all, 'pod')[0], 'a pod');
  return {
    subject: workload,
    revision: needed(pod.revision ?? undefined, 'a revision'),
    startsAt: Math.floor(at / 1000) * 1000,
    json: JSON.stringify(all.filter(wanted)),
  };
}

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;

/** The template as if it were of this release, and began at `at`. Each restart has a run ID of its own. */
export function retell(
  template: Template,
  subject: Subject,
  release: Release,
  at: number = release.from,
): Observation[] {
  const { namespace, name, uid } = template.subject;
  const digest = (text: string): string =>
    createHash('sha256').update(`${subject.uid} ${release.number} ${text}`).digest('hex');
  const json = shifted(template.json, at - template.startsAt, template.startsAt)
    .replace(UUID, (old) =>
      old === uid ? subject.uid : digest(old).replace(/(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5'),
    )
    .replace(/(?<=lab:\/\/)[\da-f]{64}/g, (old) => digest(`${old} ${at}`))
    .replace(new RegExp(`(?<=/${name}):v[\\d.]+`, 'g'), `:v1.${release.number}.0`)
    .replaceAll(template.revision, digest('revision').slice(0, 10))
    .replaceAll(`${namespace}.example.com`, 'bench.example.com')
    .replaceAll(name, subject.name)
    .replaceAll(namespace, subject.namespace);
  return JSON.parse(json) as Observation[];
}

/** Moves epoch milliseconds, and the RFC 3339 and klog times in log lines. */
function shifted(json: string, byMs: number, near: number): string {
  const moved = (time: string): string => new Date(Date.parse(`${time}Z`) + byMs).toISOString();
  const year = new Date(near).getUTCFullYear();
  return json
    .replace(/(?<=":)\d{13}(?=[,}])/g, (time) => String(Number(time) + byMs))
    .replace(/\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d/g, (time) => moved(time).slice(0, 19))
    .replace(/(?<="[IWEF])(\d\d)(\d\d) (\d\d:\d\d:\d\d)/g, (_, month: string, day: string, time: string) =>
      moved(`${year}-${month}-${day}T${time}`).slice(5, 19).replace('-', '').replace('T', ' '),
    );
}
