import { shareUsed } from '../../lib/attempt/hang';
import type { Phase } from '../../lib/view/phases';
import { causeLabels, warningLabels } from '../../lib/view/finding';
import { extentChecked } from '../../lib/view/summary-risks';
import type { Family, SeriesValue } from './family';
import type { ControllerSnapshot, Present } from './snapshot';

/** Prefixed, because a scrape adds a `namespace` of its own. */
export const controllerLabels = ['controller_namespace', 'controller_kind', 'controller_name'];

/** An open stretch after the workers started is uptime, and no part of the start. */
function isPartOfStart({ id, endedAt }: Phase): boolean {
  return id !== 'working' && (id !== 'workers' || endedAt !== null);
}

/** Label values come from closed lists, but for a queue's name. Subjects and summaries hold log text. */
const presentFamilies: Family<Present>[] = [
  {
    name: 'whyz_controller_cause',
    help: '1 for the cause of a failing controller.',
    labels: ['cause', 'title', 'confidence'],
    read: ({ entry: { cause } }) =>
      cause ? [[1, { cause: cause.id, title: causeLabels[cause.id], confidence: cause.confidence }]] : [],
  },
  {
    name: 'whyz_controller_warning',
    help: '1 for each kind of current warning.',
    labels: ['warning', 'title'],
    read: ({ entry }) =>
      [...new Set(entry.warnings.map(({ id }) => id))].map((id) => [
        1,
        { warning: id, title: warningLabels[id] },
      ]),
  },
  {
    name: 'whyz_controller_restart_risk',
    help: '1 for each cause that it would fail with if it started now.',
    labels: ['cause', 'title'],
    read: ({ entry: { risks = [] } }) => risks.map(({ id }) => [1, { cause: id, title: causeLabels[id] }]),
  },
  {
    name: 'whyz_controller_restart_checked',
    help: '1 once all or part of a restart has been checked. Without it, the lack of a risk says nothing.',
    labels: ['extent'],
    read: ({ entry }): SeriesValue[] => {
      const extent = extentChecked(entry);
      return extent === 'none' ? [] : [[1, { extent }]];
    },
  },
  {
    name: 'whyz_controller_pods_ready',
    help: 'Pods that are Ready.',
    read: ({ entry }) => [[entry.ready]],
  },
  {
    name: 'whyz_controller_pods_desired',
    help: 'Pods that the workload asks for.',
    read: ({ entry }) => [[entry.desired]],
  },
  {
    name: 'whyz_controller_restarts',
    help: 'Container restarts of the present pods. It falls when pods are replaced.',
    read: ({ entry }) => [[entry.restarts]],
  },
  {
    name: 'whyz_controller_phase_duration_seconds',
    help: 'How long each phase of the start took, or has taken so far.',
    labels: ['phase', 'outcome', 'basis'],
    read: ({ phases, now }) =>
      phases
        .filter(isPartOfStart)
        .map(({ id, startedAt, endedAt, outcome, basis }) => [
          Math.max(0, (endedAt ?? now) - startedAt) / 1000,
          { phase: id, outcome, basis },
        ]),
  },
  {
    name: 'whyz_controller_deadline_used_ratio',
    help: 'The share of a deadline that the start used, or has used so far.',
    labels: ['deadline', 'basis'],
    read: ({ deadlines, now }) =>
      deadlines
        .filter(({ id }) => id !== 'back-off')
        .map((deadline) => [
          Math.max(0, shareUsed(deadline, now)),
          { deadline: deadline.id, basis: deadline.basis },
        ]),
  },
  {
    name: 'whyz_controller_queue_depth',
    help: 'Items that wait in a queue.',
    labels: ['queue'],
    read: ({ queues }) => queues.map(({ name, depth }) => [depth.value, { queue: name }]),
  },
  {
    name: 'whyz_controller_queue_used_ratio',
    help: 'Depth over limit. A derived limit is what the workers can clear in a minute; nothing enforces it.',
    labels: ['queue', 'limit'],
    read: ({ queues }) =>
      queues.flatMap(({ name, depth: { value: depth }, limit: { value: limit } }): SeriesValue[] =>
        depth !== null && limit ? [[depth / limit.items, { queue: name, limit: limit.kind }]] : [],
      ),
  },
];

export const controllerFamilies: Family<ControllerSnapshot>[] = [
  {
    name: 'whyz_controller_verdict',
    help: '1 for the present verdict of a controller.',
    labels: ['verdict'],
    read: ({ verdict }) => [[1, { verdict }]],
  },
  ...presentFamilies.map((family): Family<ControllerSnapshot> => ({
    ...family,
    read: ({ present }) => (present ? family.read(present) : []),
  })),
];
