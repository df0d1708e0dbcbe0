import type { ControllerKey } from '../../lib/observations/key';
import { accessTo, type Rights } from '../../lib/view/rights';
import { restrictRecording } from '../recording/restrict';
import type { Feed, Moment } from './feed';

type ModelView = Moment['model'];

/** The namespaces that a viewer could be shown something of. */
export function namespacesIn(feed: Feed): string[] {
  const { model, now, source } = feed.current();
  return [
    ...new Set([...model.entries(now), ...source.blindSpots].flatMap(({ namespace }) => namespace ?? [])),
  ];
}

/** All that leaves whyz for a viewer passes through this. */
export function restrictFeed(feed: Feed, rights: Rights): Feed {
  if (rights.everywhere === 'logs') return feed;
  const mayList = (namespace: string | null): boolean => accessTo(rights, namespace) !== 'nothing';
  const maySee = (key: ControllerKey): boolean => mayList(key.split('/')[0] ?? null);
  const models = new WeakMap<ModelView, ModelView>();

  function restricted(model: ModelView): ModelView {
    const view = models.get(model) ?? {
      entries: (now) => model.entries(now, rights),
      detail: (key, attempt, now) => model.detail(key, attempt, now, rights),
      outline: (key, now) => model.outline(key, now, rights),
      log: (key, attempt) => model.log(key, attempt, rights),
    };
    models.set(model, view);
    return view;
  }

  const record = feed.record?.bind(feed);
  return {
    current(): Moment {
      const { model, now, source } = feed.current();
      const view = restricted(model);
      const blindSpots = source.blindSpots.filter(
        ({ namespace }) => namespace === null || mayList(namespace),
      );
      const workloadsSeen = mayList(null) ? source.workloadsSeen : view.entries(now).length;
      return { model: view, now, source: { ...source, blindSpots, workloadsSeen, restricted: true } };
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
