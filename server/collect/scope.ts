import { onAbort } from '../system/deadline';

/** Shared, since thousands of scopes may end at once, and each error would collect a stack. */
const PARENT_ENDED: unknown = AbortSignal.abort().reason;

/** A scope that ends with its parent. Unlike `AbortSignal.any`, it leaves nothing behind if it ends first. */
export function childScope(parent: AbortSignal): AbortController {
  const child = new AbortController();
  const forget = onAbort(parent, () => child.abort(PARENT_ENDED));
  onAbort(child.signal, forget);
  return child;
}

/** Things that start with their first user and stop with their last. */
export class Shared<Value> {
  private readonly entries = new Map<string, { value: Value; scope: AbortController; users: number }>();

  constructor(private readonly signal: AbortSignal) {}

  use(key: string, user: AbortSignal, start: (signal: AbortSignal) => Value): Value {
    const entry = this.entries.get(key) ?? this.open(start);
    this.entries.set(key, entry);
    entry.users++;
    onAbort(user, () => {
      if (--entry.users > 0) return;
      this.entries.delete(key);
      entry.scope.abort();
    });
    return entry.value;
  }

  private open(start: (signal: AbortSignal) => Value): {
    value: Value;
    scope: AbortController;
    users: number;
  } {
    const scope = childScope(this.signal);
    return { value: start(scope.signal), scope, users: 0 };
  }
}
