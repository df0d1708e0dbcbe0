import { LRUCache } from 'lru-cache';

/** Forgets an entry when it is `ttl` milliseconds old, and the least used one when it is full. */
export function expiringCache<Value extends NonNullable<unknown>>(
  ttl: number,
  max: number,
): LRUCache<string, Value> {
  // The library keeps an entry through its last millisecond, and takes a time of 0 for none.
  return new LRUCache({ ttl: ttl - 1, max, ttlResolution: 0, perf: { now: () => performance.now() + 1 } });
}

type Cache<Value> = LRUCache<string, Promise<Value>>;

/** Asks once for everyone who wants the same answer, even if that is a failure. */
export function shared<Value>(cache: Cache<Value>, key: string, ask: () => Promise<Value>): Promise<Value> {
  const answer = cache.get(key) ?? ask();
  if (!cache.has(key)) cache.set(key, answer);
  return answer;
}

/** Like `shared`, but a failure is forgotten. */
export function remembered<Value>(
  cache: Cache<Value>,
  key: string,
  ask: () => Promise<Value>,
): Promise<Value> {
  const answer = shared(cache, key, ask);
  answer.catch(() => cache.delete(key));
  return answer;
}
