import type { V1LabelSelector } from '@kubernetes/client-node';

export type Selector = Pick<V1LabelSelector, 'matchLabels' | 'matchExpressions'>;

export function selects(selector: Selector, labels: Record<string, string>): boolean {
  return (
    Object.entries(selector.matchLabels ?? {}).every(([key, value]) => labels[key] === value) &&
    (selector.matchExpressions ?? []).every(({ key, operator, values = [] }) => {
      const present = Object.hasOwn(labels, key);
      if (operator === 'Exists') return present;
      if (operator === 'DoesNotExist') return !present;
      const listed = present && values.includes(labels[key] ?? '');
      return operator === 'In' ? listed : !listed;
    })
  );
}

/** The selector as a `labelSelector` parameter. */
export function selectorQuery(selector: Selector): string {
  const labels = Object.entries(selector.matchLabels ?? {}).map(([key, value]) => `${key}=${value}`);
  const expressions = (selector.matchExpressions ?? []).map(({ key, operator, values = [] }) => {
    if (operator === 'Exists') return key;
    if (operator === 'DoesNotExist') return `!${key}`;
    return `${key} ${operator.toLowerCase()} (${values.join(',')})`;
  });
  return [...labels, ...expressions].join(',');
}
