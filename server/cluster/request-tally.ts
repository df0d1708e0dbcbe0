export interface RequestCount {
  type: 'get' | 'watch' | 'log' | 'proxy';
  /** The HTTP status, or `none` when no answer came. */
  code: string;
  count: number;
}

const counts = new Map<string, RequestCount>();

function typeOf(path: string): RequestCount['type'] {
  const subresource = /^\/api\/v1\/namespaces\/[^/]+\/pods\/[^/]+\/(log|proxy)\b/.exec(path)?.[1];
  if (subresource === 'log' || subresource === 'proxy') return subresource;
  return /[?&]watch=/.test(path) ? 'watch' : 'get';
}

export function tallyRequest(path: string, status: number | undefined): void {
  const type = typeOf(path);
  // Through the proxy a pod picks the status, and must not get to pick the number of series.
  const code =
    status === undefined ? 'none' : type === 'proxy' ? `${Math.floor(status / 100)}xx` : `${status}`;
  const key = `${type} ${code}`;
  counts.set(key, { type, code, count: (counts.get(key)?.count ?? 0) + 1 });
}

/** The reads that this process has sent to the API server. */
export function requestTally(): RequestCount[] {
  return [...counts.values()];
}
