import type { ControllerKey } from '../../lib/observations/facts';

type Params = Record<string, string | null>;

function queryString(current: string, changes: Params): string {
  const params = new URLSearchParams(current);
  for (const [name, value] of Object.entries(changes)) {
    if (value) params.set(name, value);
    else params.delete(name);
  }
  // Slashes are legal in a query, and a pasted link reads better with them.
  const query = params.toString().replaceAll('%2F', '/');
  return query && `?${query}`;
}

export function controllerHref(key: ControllerKey): string {
  return `/controller/${queryString('', { id: key })}`;
}

/** This page with some parameters changed; null removes one. */
export function hrefWith(changes: Params): string {
  return location.pathname + queryString(location.search, changes);
}

/** A step that Back undoes. */
export function pushParams(changes: Params): void {
  const href = hrefWith(changes);
  if (href !== location.pathname + location.search) history.pushState(null, '', href);
}

export function replaceParams(changes: Params): void {
  history.replaceState(null, '', hrefWith(changes));
}
