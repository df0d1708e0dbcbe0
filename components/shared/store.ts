/** What `useSyncExternalStore` takes. */
export interface Store<Value> {
  read: () => Value;
  subscribe: (listener: () => void) => () => void;
}

export function createStore<Value>(value: Value): Store<Value> & { publish: (next: Value) => void } {
  const listeners = new Set<() => void>();
  return {
    read: () => value,
    subscribe: (listener) => {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    publish: (next) => {
      value = next;
      for (const listener of listeners) listener();
    },
  };
}
