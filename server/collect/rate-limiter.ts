import type { ApiRequest, ClusterClient } from '../cluster/contracts';
import { Budget, type BudgetLimits, type Priority } from './budget';
import { RATE_LIMIT, MAX_CONCURRENT_LISTS, STARTS_PER_TURN } from './limits';
import { workloadResources } from '../../lib/kube/kinds/registry';

const BELOW_A_POD = /^\/api\/v1\/namespaces\/[^/]+\/pods\/./;

/**
 * The one rate that all reads of the API server share. A request waits here before its timeout starts,
 * so a wait is never taken for a silent server or a hung pod.
 */
export class RateLimiter {
  private readonly requests: Budget;
  private readonly lists: Budget;
  private readonly podStarts: Budget;

  constructor(limits: Omit<BudgetLimits, 'concurrency'> = RATE_LIMIT) {
    this.requests = new Budget({ ...limits, concurrency: Infinity });
    this.podStarts = new Budget({ ...limits, concurrency: STARTS_PER_TURN });
    this.lists = new Budget({ ...limits, concurrency: MAX_CONCURRENT_LISTS });
  }

  /** Resolves when one request for a pod's log or port may go. Rejects with the signal's reason. */
  async admitToPod(signal: AbortSignal): Promise<void> {
    await inTurn(this.podStarts, 'urgent', signal, () => new Promise((resolve) => setImmediate(resolve)));
    await this.admit('urgent', signal);
  }

  around(client: ClusterClient): ClusterClient {
    const send = async <Answer>(request: ApiRequest, call: () => Promise<Answer>): Promise<Answer> => {
      const { path, signal } = request;
      await (BELOW_A_POD.test(path) ? this.admitToPod(signal) : this.admit(priorityOf(request), signal));
      return call();
    };
    return {
      ...client,
      json: <Body>(request: ApiRequest): Promise<Body> => {
        const get = (): Promise<Body> => send(request, () => client.json<Body>(request));
        if (!request.query?.limit) return get();
        // A long list's pages come one after the other, so each would wait out the whole queue.
        return inTurn(
          this.lists,
          request.query.continue ? 'urgent' : priorityOf(request),
          request.signal,
          get,
        );
      },
      stream: (request) => send(request, () => client.stream(request)),
    };
  }

  private admit(priority: Priority, signal: AbortSignal): Promise<void> {
    return inTurn(this.requests, priority, signal, () => Promise.resolve());
  }
}

/**
 * The heartbeat and what concerns one pod go first. Their own budgets keep them few, and put failing pods ahead.
 * Then come the lists and watches that find controllers and their pods.
 */
function priorityOf({ path, query = {} }: ApiRequest): Priority {
  const checksOnePod = path.endsWith('/pods') && !query.limit && !query.watch;
  if (checksOnePod || path === '/version') return 'urgent';
  const findsControllers = ['pods', ...workloadResources].some((each) => path.endsWith(`/${each}`));
  return findsControllers || /\/(cluster)?role(binding)?s$/.test(path) ? 'active' : 'steady';
}

async function inTurn<Result>(
  budget: Budget,
  priority: Priority,
  signal: AbortSignal,
  task: () => Promise<Result>,
): Promise<Result> {
  try {
    return await budget.run(priority, signal, task);
  } catch (error) {
    signal.throwIfAborted();
    throw error;
  }
}
