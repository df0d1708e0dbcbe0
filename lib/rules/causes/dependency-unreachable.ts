import type { Attempt } from '../../attempt/attempt';
import type { NextStep } from '../../observations/observation';
import { shellCommand } from '../../text/shell';
import { checkPolicies, describe, kubectl } from '../kit/commands';
import { faultAdvice, unreachableIn } from '../kit/network';
import { blame } from '../kit/quote';
import type { CauseRule, Diagnosis } from '../rule';

function whereToLook(attempt: Attempt, endpoint: string): NextStep {
  if (/^(?:\/|localhost|127\.|\[::1\])/.test(endpoint))
    return describe(
      attempt,
      'The address is local: check the container or node service that should serve it:',
    );
  const [, service, namespace] =
    /^([a-z][a-z\d-]{0,62})(?:\.([a-z\d][a-z\d-]{0,62})\.svc\b|(?=[: ]|$))/.exec(endpoint) ?? [];
  if (!service) return checkPolicies(attempt);
  const words = ['get', 'endpointslices', '-l', `kubernetes.io/service-name=${service}`];
  return {
    text: `See whether the Service ${service} has ready endpoints:`,
    command: namespace ? shellCommand('kubectl', '-n', namespace, ...words) : kubectl(attempt, ...words),
  };
}

export const dependencyUnreachable: CauseRule = {
  id: 'dependency-unreachable',
  label: 'Dependency unreachable',
  meaning: 'It cannot connect to a service that it needs, such as a database, a broker or a local socket.',
  signs: 'A failed connection or lookup for anything but the API server, with no progress afterwards.',
  fix: 'Check the address, that the Service has ready endpoints, and that no network policy blocks the way.',
  traits: { mayClearWithinMs: 90_000, shared: 'cannot reach SUBJECT' },
  fromError(error, attempt): Diagnosis | null {
    const failure = unreachableIn(error);
    if (!failure || failure.apiServer) return null;
    const { endpoint, fault, words, stated } = failure;
    return blame(error, {
      lead: `It cannot reach ${endpoint ?? 'a service that it needs'}`,
      words,
      subject: endpoint,
      stated,
      nextSteps: [faultAdvice[fault], whereToLook(attempt, endpoint ?? '')],
    });
  },
};
