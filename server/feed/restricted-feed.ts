import type { ControllerKey } from '../../lib/observations/key';
import { accessTo, type Rights } from '../../lib/view/rights';
import type { SourceStatus } from '../../lib/view/source';
import type { Feed, Moment } from './feed';

type ModelView = Moment['model'];

/** The namespaces that a viewer could be shown something of. */
export function namespacesIn(feed: Feed): string[] {
  const { model, now, source } = feed.current();
  const present = [...model.entries(now), ...source.blindSpots].flatMap(({ namespace }) => namespace ?? []);
  return [...new Set([...present, ...(feed.past?.namespaces() ?? [])])];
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

  function visible(source: SourceStatus, shown: () => number): SourceStatus {
    const blindSpots = source.blindSpots.filter(({ namespace }) => namespace === null || mayList(namespace));
    return {
      ...source,
      blindSpots,
      workloadsSeen: mayList(null) ? source.workloadsSeen : shown(),
      restricted: true,
    };
  }

  const { past } = feed;
  return {
    current(): Moment {
      const { model, now, source, isLoading } = feed.current();
      const view = restricted(model);
      return {
        model: view,
        now,
        source: visible(source, () => view.entries(now).length),
        isLoading: isLoading && ((key) => (key === null || maySee(key)) && isLoading(key)),
      };
    },
    holdOpen: (key, attempt) => (maySee(key) ? feed.holdOpen(key, attempt) : (): void => undefined),
    recall: async (key) => (maySee(key) ? feed.recall?.(key) : undefined),
    past: past && {
      namespaces: () => past.namespaces().filter(mayList),
      async moment(query) {
        const moment = await past.moment(query, rights);
        return { ...moment, source: visible(moment.source, () => moment.controllers.length) };
      },
      incidents: (query) => past.incidents(query, rights),
      export: (query) => past.export(query, rights),
    },
  };
}
