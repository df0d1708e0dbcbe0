import { checkPolicies, isStaticPod } from '../kit/commands';
import { faultAdvice, unreachableIn } from '../kit/network';
import { blame } from '../kit/quote';
import type { CauseRule, Diagnosis } from '../rule';

/** Only a Kubernetes client words a server's failure like this. */
const clientWords =
  /the server (?:is currently unable|was unable to return|has received too many)|an error on the server \(/;

export const apiserverUnreachable: CauseRule = {
  id: 'apiserver-unreachable',
  label: 'API server unreachable',
  meaning: 'It gets no usable answer from the Kubernetes API server.',
  signs:
    'A failed connection, lookup or request whose address or wording is the API server’s. Any other server is [dependency-unreachable](#dependency-unreachable).',
  fix: 'Check the API server, network policies, DNS, and kube-proxy and the network plugin on the node. A client that dials `localhost:8080` has no token or kubeconfig.',
  traits: {
    mayClearWithinMs: 90_000,
    hitsAnyRevision: true,
    shared: 'lost the API server or their leases: check the control plane first',
  },
  stopsAll: true,
  fromError(error, attempt): Diagnosis | null {
    const failure = unreachableIn(error);
    if (!failure || !(failure.apiServer || clientWords.test(error.text))) return null;
    const { endpoint, fault, words, stated } = failure;
    const fellBack = /^(?:localhost|127\.0\.0\.1):8080?\b/.test(endpoint ?? '');
    return blame(error, {
      lead: `It cannot reach the API server${endpoint ? ` at ${endpoint}` : ''}`,
      words,
      subject: endpoint ?? 'the API server',
      stated,
      nextSteps: [
        fellBack
          ? `A client with no configuration falls back to this address: ${isStaticPod(attempt) ? '' : 'mount its service account’s token, or '}give it a kubeconfig.`
          : faultAdvice[fault],
        { text: 'Check the API server itself:', command: "kubectl get --raw '/readyz?verbose'" },
        checkPolicies(attempt),
        {
          text: `Check ${fault === 'dns' ? 'the DNS pods' : 'kube-proxy and the network plugin on its node'}:`,
          command: 'kubectl -n kube-system get pods -o wide',
        },
      ],
    });
  },
};
