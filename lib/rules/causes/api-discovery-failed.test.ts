import { expect, test } from 'vitest';
import { causeOfError, verdictOn } from '../../testing/last-error';

test.each([
  [
    'unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: the server is currently unable to handle the request',
    'metrics.k8s.io/v1beta1',
  ],
  [
    'unable to retrieve the complete list of server APIs: a.example.com/v1: stale GroupVersion discovery: a.example.com/v1, b.example.com/v2: Unauthorized',
    'b.example.com/v2',
  ],
  [
    "couldn't get resource list for external.metrics.k8s.io/v1beta1: Got empty response for: external.metrics.k8s.io/v1beta1",
    'external.metrics.k8s.io',
  ],
  [
    'unable to retrieve the complete list of server APIs: custom.metrics.k8s.io/v1beta2: the server could not find the requested resource',
    'custom.metrics.k8s.io',
  ],
  [
    "APIServerError: 503, message='Service Unavailable', url='https://10.96.0.1:443/apis/tap.example.com/v1alpha1'",
    'tap.example.com/v1alpha1',
  ],
])('names %s', (text, named) => {
  const { id, told } = verdictOn(text);
  expect(id).toBe('api-discovery-failed');
  expect(told).toContain(named);
});

test.each([
  'unable to retrieve the complete list of server APIs: apps/v1: Get "https://10.96.0.1:443/apis/apps/v1": dial tcp 10.96.0.1:443: connect: connection refused',
  'service discovery failed: no peers',
])('leaves %s to another rule', (text) => {
  expect(verdictOn(text).id).not.toBe('api-discovery-failed');
});

test('the next step names the APIService', () => {
  const cause = causeOfError(
    'unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: the server is currently unable to handle the request',
  );
  expect(cause?.nextSteps[0]?.command).toBe('kubectl get apiservice v1beta1.metrics.k8s.io');
});
