const rest = { aboveMs: 10, perBusyMs: 3, mostMs: 1000 };

/**
 * Renders at once while that is cheap. After a slow render it rests for a multiple of that time, and then
 * renders once for all that came meanwhile, so that a storm leaves the page time for its reader.
 */
export function restful(render: () => void): () => void {
  let resting = false;
  let wanted = false;

  function request(): void {
    wanted = resting;
    if (resting) return;
    const startedAt = performance.now();
    render();
    // React renders in a microtask, which this one follows.
    queueMicrotask(() => {
      const busyMs = performance.now() - startedAt;
      if (busyMs <= rest.aboveMs) return;
      resting = true;
      setTimeout(wake, Math.min(rest.mostMs, busyMs * rest.perBusyMs));
    });
  }

  function wake(): void {
    resting = false;
    if (wanted) request();
  }

  return request;
}
