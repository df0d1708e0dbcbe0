import { expect, test } from 'vitest';
import { FakeCluster } from '../../testing/fake-cluster';

test.each([
  [
    'Failed',
    'Error: container create failed: executable file `opd` not found in $PATH',
    'opd',
    'Check the command',
  ],
])('%s: %s', (reason, message, named, advice) => {
  const fake = new FakeCluster();
  fake.pod().event(reason, message);
  const { cause } = fake.wait(20).entry();
  expect(cause?.id).toBe('exec-failed');
  expect(cause?.summary).toContain(named);
  expect(JSON.stringify(cause?.nextSteps)).toContain(advice);
});

test.each([
  ['exec /manager: exec format error', '/manager'],
  ["/op: /lib/libc.so.6: version `GLIBC_2.38' not found (required by /op)", 'GLIBC_2.38'],
  [
    'op: error while loading shared libraries: libz.so.1: cannot open shared object file: No such file or directory',
    'libz.so.1',
  ],
  ['/bin/sh: 1: opd: not found', 'opd'],
  ['/run.sh: line 4: opd: command not found', 'opd'],
  ['Error: Could not find or load main class org.example.Op', 'org.example.Op'],
  ["Error: Cannot find module '/app/op.js'\n    at load (node:internal/loader:1:1)", '/app/op.js'],
  ['/usr/bin/python3: No module named dbop', 'dbop'],
])('in a log: %s', (line, subject) => {
  const fake = new FakeCluster();
  fake.pod().start().log(line).exit(1);
  expect(fake.entry().cause).toMatchObject({ id: 'exec-failed', subject });
});

test('exit code 127 is enough', () => {
  const fake = new FakeCluster();
  fake.pod().start().exit(127);
  expect(fake.entry().cause).toMatchObject({ id: 'exec-failed', confidence: 'likely' });
});

test('a file that a running program misses is something else', () => {
  const fake = new FakeCluster();
  fake.pod().start().log('Error: open /etc/op.yaml: no such file or directory').exit(1);
  expect(fake.entry().cause?.id).not.toBe('exec-failed');
});
