/** Says what the benchmark is doing, on stderr, so that `--json` stays clean. */
export function progress(message: string): void {
  console.error(`${new Date().toISOString().slice(11, 19)} ${message}`);
}
