import type { ControllerKey } from '../../lib/observations/key';
import { parseMoment } from '../../lib/parse/time-range';

type Params = Record<string, string | null>;

function queryString(current: string, changes: Params): string {
  const params = new URLSearchParams(current);
  for (const [name, value] of Object.entries(changes)) {
    if (value) params.set(name, value);
    else params.delete(name);
  }
  // Slashes and colons are legal in a query, and a pasted link reads better with them.
  const query = params.toString().replaceAll('%2F', '/').replaceAll('%3A', ':');
  return query && `?${query}`;
}

export function controllerHref(key: ControllerKey): string {
  return hrefWith({ id: key }, '/controller/');
}

/** One controller's incidents, as far back as the history reaches by default. */
export function incidentsHref(key: ControllerKey): string {
  return hrefWith({ id: key, since: '14d' }, '/incidents/');
}

/** An address, by default this page's, with some parameters changed; null removes one. */
export function hrefWith(changes: Params, href: string = location.pathname + location.search): string {
  const [path, ...query] = href.split('?');
  return path + queryString(query.join('?'), changes);
}

/** A step that Back undoes. */
export function pushParams(changes: Params): void {
  const href = hrefWith(changes);
  if (href !== location.pathname + location.search) history.pushState(null, '', href);
}

export function replaceParams(changes: Params): void {
  const href = hrefWith(changes);
  if (href !== location.pathname + location.search) history.replaceState(null, '', href);
}

/** The parameter that names a moment. Null is the present, and lets a recording play. */
export function momentParam(at: number | null): Params {
  return { at: at === null ? null : new Date(at).toISOString() };
}

export function momentInUrl(): number | null {
  return parseMoment(new URLSearchParams(location.search).get('at') ?? '');
}
