/** `480 ms`, `2.5 s`, `48 s`, `2m 10s`, `3h 5m`, `4d 2h`. */
export function formatDuration(ms: number): string {
  const length = Math.max(0, Math.round(ms));
  if (length === 0) return '0 s';
  if (length < 1000) return `${length} ms`;
  if (length < 9950) return `${Number((length / 1000).toFixed(1))} s`;
  const seconds = Math.round(length / 1000);
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return twoUnits(seconds, 60, 'm', 's');
  const minutes = Math.round(seconds / 60);
  if (minutes < 1440) return twoUnits(minutes, 60, 'h', 'm');
  return twoUnits(Math.round(minutes / 60), 24, 'd', 'h');
}

function twoUnits(amount: number, perLarge: number, large: string, small: string): string {
  const whole = `${Math.floor(amount / perLarge)}${large}`;
  return amount % perLarge === 0 ? whole : `${whole} ${amount % perLarge}${small}`;
}

/** In the binary units that Kubernetes uses for memory. */
export function formatBytes(bytes: number): string {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  const amount = bytes / 1024 ** power;
  return `${Number(amount.toFixed(amount < 10 ? 1 : 0))} ${units[power]}`;
}

export function plural(count: number, word: string): string {
  // The first use of a locale loads ICU's data, which a short command feels.
  const number = count < 1000 && Number.isInteger(count) ? count : count.toLocaleString('en-US');
  return `${number} ${word}${count === 1 ? '' : 's'}`;
}

/** `a`, `a and b`, `a, b and 3 more`. */
export function listOf(items: string[], most: number = 3): string {
  const shown =
    items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

export function truncate(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1)}…`;
}

/** Keeps both ends: a wrapped error has its context first and its root last. */
export function abridge(text: string, most: number): string {
  if (text.length <= most) return text;
  const head = Math.floor((most - 1) / 3);
  return `${text.slice(0, head)}…${text.slice(head + 1 - most)}`;
}
