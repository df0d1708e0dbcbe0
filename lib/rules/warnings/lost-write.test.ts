import { expect, test } from 'vitest';
import { error, forbidden, workersStarted } from '../../testing/lines';
import { FakeCluster } from '../../testing/fake-cluster';

const refused = error(
  'Unable to write event (may retry after sleeping)',
  'dial tcp 10.0.0.1:443: connect: connection refused',
);
const rejected = (why: string) => error('Server rejected event (will not retry!)', why);

function reporting(...lines: string[]) {
  const fake = new FakeCluster();
  fake
    .pod()
    .start()
    .ready()
    .log(workersStarted(), ...lines);
  return fake;
}

test.each([
  [true, 'has been granted since'],
  [false, 'still missing'],
])('refused, forbidden, dropped; allowed by now: %s', (allowed, words) => {
  const fake = reporting(refused, rejected(forbidden('events', 'create', 'in the namespace "default"')));
  const [question] = fake.model.questions(fake.key, fake.now);
  if (question?.type !== 'permission') throw new Error('It did not ask about the permission.');
  fake.observe({ ...question, controller: fake.key, allowed, grantedBy: null, unavailable: null });
  const [warning] = fake.entry().warnings;
  expect(warning).toMatchObject({
    id: 'lost-write',
    subject: 'events',
    summary: expect.stringContaining(words),
  });
  expect(warning?.evidence.slice(0, 2).map(({ line }) => line)).toEqual([2, 3]);
});

test('a retry that succeeded, and a write into a namespace that is going, raise nothing', () => {
  const going = rejected(
    'events "x" is forbidden: unable to create new content in namespace old because it is being terminated',
  );
  expect(reporting(refused, going).entry().warnings).toEqual([]);
});

test('an event that was stored after all is not lost', () => {
  expect(reporting(rejected('events "x.17" already exists')).entry().warnings).toEqual([]);
});

test('a log cannot ask what the accounts of another namespace may do', () => {
  const fake = reporting(rejected(forbidden('events', 'create').replace(':db:', ':hr:')));
  expect(fake.entry().warnings).toHaveLength(1);
  expect(fake.model.questions(fake.key, fake.now)).toEqual([]);
});

test('a binding is named only to those who may see its namespace', () => {
  const fake = reporting(rejected(forbidden('events', 'create', 'in the namespace "hr"')));
  const [question] = fake.model.questions(fake.key, fake.now);
  if (question?.type !== 'permission') throw new Error('It did not ask about the permission.');
  const grantedBy = { binding: 'RoleBinding payroll', createdAt: null };
  fake.observe({ ...question, controller: fake.key, allowed: true, grantedBy, unavailable: null });
  const seenFrom = (...names: string[]) => {
    const namespaces = new Map(names.map((name) => [name, 'logs' as const]));
    return JSON.stringify(fake.model.detail(fake.key, null, fake.now, { everywhere: 'nothing', namespaces }));
  };
  expect(seenFrom('db', 'hr')).toContain('payroll');
  expect(seenFrom('db')).not.toContain('payroll');
});
