import type { ControllerKey } from '../../lib/observations/key';
import { accessTo, type Rights } from '../../lib/view/rights';
import { restrictRecording } from '../recording/restrict';
import type { Feed, Moment } from './feed';

type BoardView = Moment['board'];

/** The namespaces that a viewer could be shown something of. */
export function namespacesIn(feed: Feed): string[] {
  const { board, now, source } = feed.current();
  return [
    ...new Set([...board.entries(now), ...source.blindSpots].flatMap(({ namespace }) => namespace ?? [])),
  ];
}

/** All that leaves whyz for a viewer passes through this. */
export function restrictFeed(feed: Feed, rights: Rights): Feed {
  if (rights.everywhere === 'logs') return feed;
  const mayList = (namespace: string | null): boolean => accessTo(rights, namespace) !== 'nothing';
  const maySee = (key: ControllerKey): boolean => mayList(key.split('/')[0] ?? null);
  const boards = new WeakMap<BoardView, BoardView>();

  function restricted(board: BoardView): BoardView {
    const view = boards.get(board) ?? {
      entries: (now) => board.entries(now, rights),
      detail: (key, attempt, now) => board.detail(key, attempt, now, rights),
      outline: (key, now) => board.outline(key, now, rights),
      log: (key, attempt) => board.log(key, attempt, rights),
    };
    boards.set(board, view);
    return view;
  }

  const record = feed.record?.bind(feed);
  return {
    current(): Moment {
      const { board, now, source } = feed.current();
      const view = restricted(board);
      const blindSpots = source.blindSpots.filter(
        ({ namespace }) => namespace === null || mayList(namespace),
      );
      const workloadsSeen = mayList(null) ? source.workloadsSeen : view.entries(now).length;
      return { board: view, now, source: { ...source, blindSpots, workloadsSeen, restricted: true } };
    },
    holdOpen: (key, attempt) => (maySee(key) ? feed.holdOpen(key, attempt) : (): void => undefined),
    ...(record && {
      record: (wanted) =>
        restrictRecording(
          record((key) => maySee(key) && wanted(key)),
          rights,
        ),
    }),
  };
}
