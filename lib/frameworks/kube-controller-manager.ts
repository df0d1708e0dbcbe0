import type { Framework, Milestone } from './read/framework';
import { means } from './read/wording';

const PROBED_PATH = /^\/(?:(?:ready|health|live)z?|metrics|debug\/pprof)(?:$|[/?])/;

/** With the server library, which every component of the control plane and every aggregated API uses. */
// The cloud-controller-manager and other users of the API server library read the same way. Its metrics
// need a token, and under kubeadm a port-forward. Several of its loops log their errors only at verbosity
// 2, and none counts them.
export const kubeControllerManager: Framework = {
  name: 'kube-controller-manager',
  signature: /\bcontrollermanager\.go:\d/,
  milestones: [
    ...means<Milestone>(
      { kind: 'probe-echo' },
      /^\S{1,1000} check failed: (?:healthz|readyz|livez)\b/,
      /^\[[+-]\]\S{1,200} (?:ok$|failed: )/,
    ),
    {
      pattern: /^HTTP$/,
      read: ({ fields }) => (PROBED_PATH.test(fields.URI ?? '') ? { kind: 'probe-echo' } : null),
    },
    ...means<Milestone>({ kind: 'helper', starts: true }, /^Starting RequestHeaderAuthRequestController$/),
    {
      pattern: /^Starting controller$/,
      read: ({ fields }) =>
        fields.name?.startsWith('client-ca::') ? { kind: 'helper', starts: true } : null,
    },
  ],
  phrases: {
    helpers:
      /^(?:client-ca::|RequestHeaderAuthRequestController$|Dynamic(?:ClientCertificate|ConfigMapCABundle|CABundle|ServingCertificateController|CertKeyPairContent))/,
    apiClient: /extension-apiserver-authentication|request-?header-client-ca/,
    packages: /^k8s\.io\/(?:apiserver|apiextensions-apiserver|component-base)[/.]/,
    informerCheck: /^informer-sync$/,
  },
};
