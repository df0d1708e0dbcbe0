import { expect, test } from 'vitest';
import { causeOfError, verdictOn } from '../../testing/last-error';
import {
  electionStarted,
  error,
  forbidden,
  managerStopping,
  sourceStarted,
  syncTimedOut,
  watchFailed,
  workersStarted,
} from '../../testing/lines';
import { FakeCluster } from '../../testing/fake-cluster';

const denied = watchFailed('Secret', forbidden('secrets'));

test('a sync timeout after forbidden lists is the permission, not the kind that the timeout names', () => {
  const fake = new FakeCluster();
  const pod = fake.pod().start().log(sourceStarted('Secret'), sourceStarted('Job'), denied);
  fake.wait(120);
  pod.log(syncTimedOut('Job')).exit(1);
  const { cause } = fake.entry();
  expect(cause).toMatchObject({ id: 'rbac-denied', subject: 'secrets', confidence: 'certain' });
  expect(cause?.evidence[0]).toMatchObject({ source: 'log', line: 3 });
  expect(cause?.nextSteps[0]?.command).toContain('--verb=get,list,watch --resource=secrets');
  expect(cause?.nextSteps[0]?.command).toContain('--serviceaccount=db:db-operator');
});

test('a loop that logs its workers only because its manager stops had not synced', () => {
  const fake = new FakeCluster();
  const pod = fake.pod().start().log(sourceStarted('Secret'), sourceStarted('Job', 'backup'), denied);
  fake.wait(120);
  pod.log(syncTimedOut('Job', 'backup'), managerStopping, workersStarted()).exit(1);
  expect(fake.entry().cause).toMatchObject({ id: 'rbac-denied', subject: 'secrets' });
});

test('it is named while the pod is still Ready, and clears when the sync gets through', () => {
  const fake = new FakeCluster();
  const pod = fake.pod().start().ready().log(sourceStarted('Secret'), denied);
  expect(fake.entry().verdict).toBe('starting');
  fake.wait(1);
  pod.log(denied);
  expect(fake.entry()).toMatchObject({ verdict: 'failing', cause: { id: 'rbac-denied' } });
  pod.log(workersStarted());
  expect(fake.entry()).toMatchObject({ verdict: 'healthy', cause: null });
});

test('a forbidden lease is not mistaken for a standby', () => {
  const fake = new FakeCluster();
  const line = error(
    'Error retrieving lease lock',
    forbidden('leases.coordination.k8s.io', 'get', 'in the namespace "db"'),
  );
  const pod = fake.pod().start().ready().log(electionStarted, line);
  fake.wait(40);
  pod.log(line);
  expect(fake.entry().cause).toMatchObject({ id: 'rbac-denied', subject: 'leases' });
  expect(fake.entry().cause?.nextSteps[0]?.command).toContain('kubectl -n db create role ');
});

test('a refusal that a retry got past is no cause', () => {
  const fake = new FakeCluster();
  const refusal = error('Reconciler error', forbidden('pods', 'delete'));
  fake.pod().start().ready().log(sourceStarted('Pod'), workersStarted(), refusal, refusal, refusal);
  expect(fake.wait(60).entry()).toMatchObject({ verdict: 'healthy', cause: null });
});

test('an earlier refusal is not blamed for a different fatal error', () => {
  const fake = new FakeCluster();
  const pod = fake
    .pod()
    .start()
    .log(error('optional lookup failed', forbidden('nodes', 'get')));
  fake.wait(10);
  pod.log(error('giving up', 'the moon is in the wrong phase')).exit(1);
  expect(fake.entry().cause?.id).toBe('unknown');
});

test('a name from the log stays one word in the suggested command', () => {
  const fake = new FakeCluster();
  fake
    .pod('a', {}, { isStatic: true })
    .start()
    .log(
      error('fatal', 'User "x; rm -rf ~" cannot list resource "pods" in API group "" at the cluster scope'),
    )
    .exit(1);
  expect(fake.entry().cause?.nextSteps[0]?.command).toContain("'--user=x; rm -rf ~'");
});

test.each([
  [
    'ApiException: (403) Reason: Forbidden HTTP response body: {"message":"pods is forbidden: User \\\\"system:serviceaccount:a:b\\\\" cannot list resource \\\\"pods\\\\" in API group \\\\"\\\\" at the cluster scope"}',
    'pods',
  ],
  [
    'KubernetesClientException: Failure executing: GET at: https://10.96.0.1/apis/apps/v1/namespaces/a/deployments. Message: Forbidden.',
    'deployments.apps',
  ],
  [
    "ClientResponseError: 403, message='Forbidden', url='https://kubernetes.default.svc/api/v1/nodes'",
    'nodes',
  ],
  ['io.kubernetes.client.openapi.ApiException: Forbidden', 'Forbidden'],
  ['Api(ErrorResponse { status: "Failure", message: "", reason: "Forbidden", code: 403 })', '403'],
  [
    'clusterroles.rbac.authorization.k8s.io "viewer" is forbidden: user "x" is attempting to grant RBAC permissions not currently held',
    'clusterroles',
  ],
  ['User "system:serviceaccount:db:op" cannot get path "/apis"', '/apis'],
])('names %s', (text, named) => {
  const { id, told } = verdictOn(text);
  expect(id).toBe('rbac-denied');
  expect(told).toContain(named);
});

test.each([
  'pods "a" is forbidden: exceeded quota: compute, requested: cpu=2',
  'Post "https://10.96.0.1:443/api/v1/namespaces/a/pods": 403 Forbidden: admission webhook "gate.example.com" denied the request',
  'GET https://billing.example.com/v2/plans: 403 Forbidden',
])('leaves %s to another rule', (text) => {
  expect(verdictOn(text).id).not.toBe('rbac-denied');
});

test('a URL is enough for the missing rule', () => {
  const cause = causeOfError('POST https://10.96.0.1/apis/batch/v1/namespaces/a/jobs: 403 Forbidden');
  expect(cause?.nextSteps[0]?.snippet).toBe(
    '- apiGroups: ["batch"]\n  resources: ["jobs"]\n  verbs: ["create"]',
  );
});
