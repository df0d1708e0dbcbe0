// docs/sign-in.md states those that users meet.

/** How long the API server's word is taken. With `RECHECK.everyMs`, this is how late a revocation can be. */
export const TRUST_MS = { token: 15_000, right: 20_000 };
export const RECHECK = { everyMs: 5000, timeoutMs: 20_000 };
/** whyz cannot see a proxy's session end, so it sends each socket through the proxy again. */
export const PROXIED_SOCKET_MS = 15 * 60_000;

export const REVIEW_TIMEOUT_MS = 5000;
/** Tokens that were never good have a limited of their own, so that a flood of them delays nobody else. */
export const REVIEWS = {
  newTokens: { atOnce: 4, waiting: 64 },
  knownTokens: { atOnce: 4, waiting: 1000 },
  rights: { atOnce: 16, waiting: 2000 },
};
export const NAMESPACES_AT_ONCE = 8;
export const REMEMBERED = { tokens: 5000, rights: 100_000 };

export const FAILED_SIGN_INS = { burst: 20, perSecond: 1 };
export const SESSIONS = { lifeMs: 12 * 3_600_000, perUser: 20, inAll: 2000 };
