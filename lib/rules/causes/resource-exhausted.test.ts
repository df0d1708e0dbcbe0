import { expect, test } from 'vitest';
import { verdictOn } from '../../testing/last-error';

test.each([
  ['failed to create fsnotify watcher: too many open files', 'inotify'],
  ['dial tcp 10.96.0.1:443: socket: too many open files', 'file descriptors'],
  ['OSError: [Errno 24] inotify instance limit reached', 'inotify'],
  ["Error: ENOSPC: System limit for number of file watchers reached, watch '/app'", 'inotify'],
  ['java.io.IOException: User limit of inotify watches reached', 'inotify'],
  ['write /data/wal/0001: no space left on device', '/data/wal/0001'],
  ['runtime/cgo: pthread_create failed: Resource temporarily unavailable', 'thread'],
  ["RuntimeError: can't start new thread", 'thread'],
  ['pq: sorry, too many clients already', 'too many clients'],
])('names %s', (text, named) => {
  const { id, told } = verdictOn(text);
  expect(id).toBe('resource-exhausted');
  expect(told).toContain(named);
});

test.each([
  'runtime/cgo: pthread_create failed: Operation not permitted',
  'read /dev/stdin: resource temporarily unavailable',
])('leaves %s to another rule', (text) => {
  expect(verdictOn(text).id).not.toBe('resource-exhausted');
});
