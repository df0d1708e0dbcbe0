const rest = { aboveMs: 10, perBusyMs: 3, mostMs: 1000, rememberMs: 2000 };

/**
 * Renders at once while that is cheap. After two slow renders close together it rests for a multiple of the shorter,
 * and then renders once for all that came meanwhile, so that a storm leaves the page time for its reader.
 */
export function restful(render: () => void): () => void {
  let resting = false;
  let wanted = false;
  let lastSlow = { tookMs: 0, endedAt: -Infinity };

  function request(): void {
    wanted = resting;
    if (resting) return;
    const startedAt = performance.now();
    render();
    // React renders in a microtask, which this one follows.
    queueMicrotask(() => {
      const endedAt = performance.now();
      const [earlier, tookMs] = [lastSlow, endedAt - startedAt];
      if (tookMs <= rest.aboveMs) return;
      lastSlow = { tookMs, endedAt };
      if (startedAt - earlier.endedAt > rest.rememberMs) return;
      resting = true;
      setTimeout(wake, Math.min(rest.mostMs, Math.min(tookMs, earlier.tookMs) * rest.perBusyMs));
    });
  }

  function wake(): void {
    resting = false;
    if (wanted) request();
  }

  return request;
}
