import type { ApiRequest } from '../cluster/contracts';
import { isForbidden } from '../cluster/errors';
import { listAll, type ListOptions } from '../cluster/list';
import type { Context } from '../collect/context';
import { reasonOf } from '../system/errors';

/** Questions share the budget of log requests, which are the other load on the API server. */
export function getJson<Body>(context: Context, request: ApiRequest): Promise<Body> {
  return context.logBudget.run('active', request.signal, () => context.client.json<Body>(request));
}

export async function listEach<Item>(
  context: Context,
  options: ListOptions,
  onItem: (item: Item) => void,
): Promise<void> {
  await context.logBudget.run('active', options.signal, () =>
    listAll<Item>(context.client, options, (items) => items.forEach(onItem)),
  );
}

/** `action` completes "whyz may not …". */
export function whyUnavailable(error: unknown, action: string): string {
  return isForbidden(error) ? `whyz may not ${action}.` : `whyz could not ${action}: ${reasonOf(error)}`;
}
