// docs/sign-in.md states those that users meet.

/** A sign-in proxy's cookies and a token with many groups both have to fit. */
export const MAX_HEADER_BYTES = 32 * 1024;
export const MAX_URL_BYTES = 4096;
export const MAX_CONNECTIONS = 4096;
export const HEADERS_TIMEOUT_MS = 10_000;
/** Longer than the minute for which proxies tend to keep an idle connection, so that they close it first. */
export const IDLE_TIMEOUT_MS = 75_000;

export const REQUESTS = { burst: 500, perSecond: 100 };
export const SOCKETS = { perUser: 32, inAll: 512 };
export const EXPORTS = { perUser: 2, inAll: 4 };
export const QUERIES = { perUser: 8, inAll: 32 };
