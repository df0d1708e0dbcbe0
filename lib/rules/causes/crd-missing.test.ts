import { expect, test } from 'vitest';
import { verdictOn } from '../../testing/last-error';
import { error, sourceStarted, syncTimedOut, watchFailed, workersStarted } from '../../testing/lines';
import { FakeCluster } from '../../testing/fake-cluster';

const noMatch = error(
  'if kind is a CRD, it should be installed before calling Start',
  'no matches for kind "Backup" in version "db.example.com/v2"',
  { kind: 'Backup.db.example.com' },
);

test.each([
  [noMatch, 'Backup'],
  [
    watchFailed('Backup', 'the server could not find the requested resource (get backups.db.example.com)'),
    'backups.db.example.com',
  ],
  [
    error(
      'failed to get informer from cache',
      'failed to get restmapping: unable to retrieve the complete list of server APIs: db.example.com/v2: no matches for db.example.com/v2, Resource=',
    ),
    'Backup',
  ],
])('a kind that is not served is the root of the timeout: %#', (line, subject) => {
  const fake = new FakeCluster();
  const pod = fake.pod().start().log(sourceStarted('Backup'), line);
  fake.wait(120);
  pod.log(syncTimedOut('Backup')).exit(1);
  expect(fake.entry().cause).toMatchObject({ id: 'crd-missing', subject });
  expect(fake.entry().cause?.nextSteps[1]?.command).toBe('kubectl api-resources --api-group=db.example.com');
});

test('a CRD that arrived in time is not blamed for a later kill', () => {
  const fake = new FakeCluster();
  const pod = fake.pod().start().log(sourceStarted('Backup'), noMatch);
  fake.wait(10);
  pod.log(workersStarted());
  fake.wait(30);
  pod.exit(137);
  expect(fake.entry().cause?.id).toBe('unknown');
});

test('the cause is the same between the timeout and the exit', () => {
  const fake = new FakeCluster();
  const pod = fake.pod().start().log(sourceStarted('Backup'), noMatch);
  fake.wait(3);
  pod.log(syncTimedOut('Backup'));
  expect(fake.entry().cause?.id).toBe('crd-missing');
});

test.each([
  ['no matches for kind "CronJob" in version "batch/v1beta1"', 'batch/v1beta1'],
  [
    'failed to get API group resources: unable to retrieve the complete list of server APIs: db.example.com/v2: the server could not find the requested resource',
    'db.example.com/v2',
  ],
  [
    'unable to retrieve the complete list of server APIs: db.example.com/v2: no matches for db.example.com/v2, Resource=',
    'db.example.com/v2',
  ],
  [
    'KubernetesClientException: Failure executing: GET at: https://10.96.0.1/apis/db.example.com/v1/backups?resourceVersion=0. Message: Not Found.',
    'backups.db.example.com',
  ],
  ['ApiException: (404) Reason: Not Found HTTP response body: 404 page not found', '404'],
  [
    'customresourcedefinitions.apiextensions.k8s.io "backups.db.example.com" not found',
    'backups.db.example.com',
  ],
  ['the Gateway API CRDs are not installed', 'Gateway API'],
  ['missing required CRD backups.db.example.com', 'backups.db.example.com'],
  ['API alerts.example.com/v1 is not available', 'alerts.example.com/v1'],
])('names %s', (text, named) => {
  const { id, told } = verdictOn(text);
  expect(id).toBe('crd-missing');
  expect(told).toContain(named);
});

test.each([
  'KubernetesClientException: Failure executing: GET at: https://10.96.0.1/apis/apps/v1/namespaces/a/deployments/web. Message: Not Found.',
  'no kind is registered for the type v1.Backup in scheme',
  'open /crds/backup.yaml: no such file or directory',
])('leaves %s to another rule', (text) => {
  expect(verdictOn(text).id).not.toBe('crd-missing');
});
