import type { V1ObjectMeta } from '@kubernetes/client-node';
import { CLOCK_LABEL } from '../cluster/nodes';
import { parseDuration } from './time';

/** How far ahead a node's clock is. The agent keeps true time, and adds this to whatever leaves the node. */
export function clockOffsetOf({ labels }: V1ObjectMeta): number {
  const [way, amount] = labels?.[CLOCK_LABEL]?.split('-') ?? [];
  return (parseDuration(amount) ?? 0) * (way === 'behind' ? -1 : 1);
}

/** A copy with every date moved, but for the epoch, which stands for "never". */
export function onNodeClock<Value>(value: Value, offsetMs: number): Value {
  if (offsetMs === 0 || typeof value !== 'object' || value === null) return value;
  if (value instanceof Date)
    return (value.getTime() === 0 ? value : new Date(value.getTime() + offsetMs)) as Value;
  if (Array.isArray(value)) return value.map((item: unknown) => onNodeClock(item, offsetMs)) as Value;
  const entries = Object.entries(value).map(([key, item]): [string, unknown] => [
    key,
    onNodeClock(item, offsetMs),
  ]);
  return Object.fromEntries(entries) as Value;
}
