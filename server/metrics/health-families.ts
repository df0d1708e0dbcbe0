import { countByVerdict } from '../feed/report';
import type { Family } from './family';
import type { Snapshot } from './snapshot';

function staleSeconds({ source: { connection, staleSince, recording }, now }: Snapshot): number | null {
  if (recording) return null;
  if (connection === 'connected') return 0;
  return staleSince === null ? null : Math.max(0, now - staleSince) / 1000;
}

/** About whyz itself, and the cluster as a whole. */
export const healthFamilies: Family<Snapshot>[] = [
  {
    name: 'whyz_controllers',
    help: 'Controllers by verdict.',
    labels: ['verdict'],
    read: ({ entries }) => countByVerdict(entries).map(({ verdict, count }) => [count, { verdict }]),
  },
  {
    name: 'whyz_cluster_connected',
    help: '1 while a live cluster answers; 0 otherwise, and for a recording.',
    read: ({ source }) => [[source.connection === 'connected' && !source.recording]],
  },
  {
    name: 'whyz_cluster_surveyed',
    help: '1 once every pod found was examined.',
    read: ({ source }) => [[source.surveyed]],
  },
  {
    name: 'whyz_cluster_stale_seconds',
    help: 'How long ago the cluster stopped answering; 0 while it answers.',
    read: (snapshot) => [[staleSeconds(snapshot)]],
  },
  {
    name: 'whyz_blind_spots',
    help: 'Parts of the cluster that whyz cannot read.',
    read: ({ source }) => [[source.blindSpots.filter((spot) => !spot.outOfScope).length]],
  },
  {
    name: 'whyz_history_problem',
    help: '1 while history is not being saved, or if stored history was lost.',
    labels: ['problem'],
    read: ({ source }) =>
      ['unsaved', 'lost'].map((problem) => [
        source.blindSpots.some(({ id }) => id === `history-${problem}`),
        { problem },
      ]),
  },
  {
    name: 'whyz_stream_viewers',
    help: 'Open connections to /api/stream.',
    read: ({ viewers }) => [[viewers]],
  },
  {
    name: 'whyz_metrics_omitted',
    help: 'Controllers and queues that have no series of their own, because of the limits.',
    labels: ['what'],
    read: ({ entries, controllers }) => [
      [entries.length - controllers.length, { what: 'controllers' }],
      [controllers.reduce((sum, { present }) => sum + (present?.queuesOmitted ?? 0), 0), { what: 'queues' }],
    ],
  },
];
