import type { Attempt } from '../../attempt/attempt';
import type { Advice } from '../rule';
import { describe, onContainer, step } from './commands';

/** As a manifest writes it. */
export function quantity(bytes: number): string {
  const units = { Gi: 2 ** 30, Mi: 2 ** 20, G: 1e9, M: 1e6, Ki: 2 ** 10, k: 1e3 };
  const [unit, size] = Object.entries(units).find(([, size]) => bytes >= size && bytes % size === 0) ?? [
    '',
    1,
  ];
  return `${bytes / size}${unit}`;
}

export function raiseLimit(attempt: Attempt, neededBytes: number = 0): Advice {
  const { container } = attempt;
  const limit = container?.memoryLimitBytes ?? null;
  if (!container || limit === null)
    return describe(
      attempt,
      'No memory limit is known. Raise it if there is one; otherwise its node ran out:',
    );
  if (limit < 2 ** 22)
    return 'Its memory limit is too small for any process. Check the unit: m is a thousandth of a byte, Mi a mebibyte.';
  const doubled = `${Math.ceil(Math.max(limit, neededBytes) / 2 ** 19)}Mi`;
  const command = onContainer(
    attempt,
    ['set', 'resources'],
    '-c',
    container.name,
    `--limits=memory=${doubled}`,
  );
  return step(`Raise its memory limit, say from ${quantity(limit)} to ${doubled}:`, command);
}
