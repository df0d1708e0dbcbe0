import { expect, test } from 'vitest';
import { error, sourceStarted, syncTimedOut, watchFailed, workersStarted } from '../../testing/lines';
import { Story } from '../../testing/story';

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
])('a kind that is not served is the root of the timeout: %#', (line, subject) => {
  const story = new Story();
  const pod = story.pod().start().log(sourceStarted('Backup'), line);
  story.wait(120);
  pod.log(syncTimedOut('Backup')).exit(1);
  expect(story.entry().cause).toMatchObject({ id: 'crd-missing', subject });
  expect(story.entry().cause?.nextSteps[0]?.command).toBe('kubectl api-resources --api-group=db.example.com');
});

test('a CRD that arrived in time is not blamed for a later kill', () => {
  const story = new Story();
  const pod = story.pod().start().log(sourceStarted('Backup'), noMatch);
  story.wait(10);
  pod.log(workersStarted());
  story.wait(30);
  pod.exit(137);
  expect(story.entry().cause?.id).toBe('unknown');
});

test('the cause is the same between the timeout and the exit', () => {
  const story = new Story();
  const pod = story.pod().start().log(sourceStarted('Backup'), noMatch);
  story.wait(3);
  pod.log(syncTimedOut('Backup'));
  expect(story.entry().cause?.id).toBe('crd-missing');
});
