const rest = { aboveMs: 10, perBusyMs: 3, mostMs: 1000 };

/**
 * Renders at once while that is cheap. After two slow renders in a row it rests for a multiple of the shorter,
 * and then renders once for all that came meanwhile, so that a storm leaves the page time for its reader.
 */
export function restful(render: () => void): () => void {
  let resting = false;
  let wanted = false;
  let lastTookMs = 0;

  function request(): void {
    wanted = resting;
    if (resting) return;
    const startedAt = performance.now();
    render();
    // React renders in a microtask, which this one follows.
    queueMicrotask(() => {
      const tookMs = performance.now() - startedAt;
      const busyMs = Math.min(tookMs, lastTookMs);
      lastTookMs = tookMs;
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
