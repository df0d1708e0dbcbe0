import { expect, test } from 'vitest';
import { error, forbidden, workersStarted } from '../../testing/lines';
import { Story } from '../../testing/story';

const refused = error(
  'Unable to write event (may retry after sleeping)',
  'dial tcp 10.0.0.1:443: connect: connection refused',
);
const rejected = (why: string) => error('Server rejected event (will not retry!)', why);

function reporting(...lines: string[]) {
  const story = new Story();
  story
    .pod()
    .start()
    .ready()
    .log(workersStarted(), ...lines);
  return story;
}

test.each([
  [true, 'has been granted since'],
  [false, 'still missing'],
])('refused, forbidden, dropped; allowed by now: %s', (allowed, words) => {
  const story = reporting(refused, rejected(forbidden('events', 'create', 'in the namespace "default"')));
  const [question] = story.board.questions(story.key, story.now);
  if (question?.type !== 'permission') throw new Error('It did not ask about the permission.');
  story.observe({ ...question, controller: story.key, allowed, grantedBy: null, unavailable: null });
  const [warning] = story.entry().warnings;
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
  const story = reporting(rejected(forbidden('events', 'create').replace(':db:', ':hr:')));
  expect(story.entry().warnings).toHaveLength(1);
  expect(story.board.questions(story.key, story.now)).toEqual([]);
});

test('a binding is named only to those who may see its namespace', () => {
  const story = reporting(rejected(forbidden('events', 'create', 'in the namespace "hr"')));
  const [question] = story.board.questions(story.key, story.now);
  if (question?.type !== 'permission') throw new Error('It did not ask about the permission.');
  const grantedBy = { binding: 'RoleBinding payroll', createdAt: null };
  story.observe({ ...question, controller: story.key, allowed: true, grantedBy, unavailable: null });
  const seenFrom = (...names: string[]) => {
    const namespaces = new Map(names.map((name) => [name, 'logs' as const]));
    return JSON.stringify(
      story.board.detail(story.key, null, story.now, { everywhere: 'nothing', namespaces }),
    );
  };
  expect(seenFrom('db', 'hr')).toContain('payroll');
  expect(seenFrom('db')).not.toContain('payroll');
});
