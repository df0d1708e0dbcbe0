import { describe, expect, it } from 'vitest';
import { FakeCluster } from '../../../lib/testing/fake-cluster';
import { entryOf, sourceOf } from '../../../lib/testing/views';
import { inferred, measured, unknown } from '../../../lib/view/basis';
import type { ControllerEntry } from '../../../lib/view/entry';
import { statusText, type TextOptions } from './status-text';

const command = `kubectl auth can-i list configmaps --namespace db --as system:serviceaccount:db:db-operator`;
const failing = entryOf('db-operator', {
  verdict: 'failing',
  headline: 'It may not list configmaps.',
  ready: 0,
  desired: 2,
  restarts: 47,
  examined: 1,
  cause: {
    id: 'rbac-denied',
    summary: 'It may not list configmaps.',
    subject: 'configmaps',
    confidence: 'certain',
    evidence: [{ source: 'log', line: 12, text: 'configmaps is forbidden' }],
    nextSteps: [{ text: 'Check the grant.', command }],
    pod: 'db-operator-1',
    container: 'manager',
    attempt: 'run',
    attempts: 1,
    pods: 2,
  },
  failingChecks: [{ pod: 'db-operator-1', name: 'informer-sync', reason: 'not synced' }],
  sync: measured(
    { started: 5, synced: 4, pending: [{ loop: 'backup', source: 'ConfigMap', error: null }] },
    'log',
  ),
  queues: [
    {
      name: 'backup',
      pod: 'db-operator-1',
      depth: measured(90, ''),
      limit: measured({ items: 100, kind: 'hard' }, ''),
      drainSeconds: inferred(null, ''),
      workers: unknown(''),
      reconciles: unknown(''),
      retries: unknown(''),
      recent: [],
    },
  ],
  deadline: {
    id: 'cache-sync',
    label: 'Cache sync',
    startedAt: 0,
    dueAt: 27_000,
    stoppedAt: null,
    basis: 'inferred',
    from: '',
  },
});

const text = (controllers: ControllerEntry[], source = sourceOf(), options: Partial<TextOptions> = {}) =>
  statusText(
    { schemaVersion: 1, now: 0, source, controllers },
    { colour: false, unfold: false, detailOf: () => null, ...options },
  );

describe('the status text', () => {
  it('gives the count, the answer, the next step and the proof, and folds the healthy', () => {
    expect(text([failing, entryOf('a'), entryOf('b', { judgedByReadiness: true })])).toBe(`\
prod-eu: 1 failing · 2 healthy

✕ FAILING db/Deployment/db-operator
  It may not list configmaps.
  rbac-denied (certain) · 0/2 ready · 47 restarts, 1 examined
  Next     - Check the grant.
               kubectl auth can-i list configmaps --namespace db --as \\
                 system:serviceaccount:db:db-operator
  Evidence - log line 12: configmaps is forbidden
  Pod      - db-operator-1 (container manager), and 1 other pod
  Checks   - informer-sync fails: not synced
  Caches   - 4 of 5 synced
           - ConfigMap (for backup) has not synced
  Queues   - backup: 90 waiting, hard limit 100, not draining
  Deadline - Cache sync: 27 s left (assumed)
  Manual   - docs/causes.md#rbac-denied

✓ 2 healthy, 1 judged by readiness
  db/a and db/b
`);
  });

  it('shows a healthy controller in full when it was asked for', () => {
    expect(text([entryOf('a')], sourceOf(), { unfold: true })).toContain(
      '✓ HEALTHY db/Deployment/a\n  Working.',
    );
  });

  it('gives only the first step and proof of each when several need attention, and says how to get the rest', () => {
    const cause = { ...failing.cause!, nextSteps: [{ text: 'Grant it.' }, { text: 'Check it.' }] };
    const output = text([{ ...failing, cause }, entryOf('b', { verdict: 'starting' })]);
    expect(output).toContain('  First    - Grant it.\n  Evidence - log line 12: configmaps is forbidden\n\n');
    expect(output).not.toContain('Check it.');
    expect(output).toMatch(/add its name to this command, such as:\n {2}deployment\/db-operator -n db\n$/);
  });

  it('keeps the steps of a warning apart from those of the cause, and gives none twice', () => {
    const nextSteps = [...failing.cause!.nextSteps, { text: 'See the lease.' }];
    const warning = { ...failing.cause!, id: 'no-leader' as const, summary: 'Nobody leads', nextSteps };
    const output = text([{ ...failing, warnings: [warning] }]);
    expect(output).toContain('  Later    - See the lease.\n');
    expect(output.match(/Check the grant/g)).toHaveLength(1);
  });

  it('says how sure a warning is, and how old its evidence', () => {
    const evidence = [{ source: 'lease' as const, text: 'It lapsed', at: -40_000 }];
    const warning = { ...failing.cause!, id: 'no-leader' as const, confidence: 'likely' as const, evidence };
    expect(text([entryOf('a', { verdict: 'at-risk', warnings: [warning] })])).toMatch(
      /no-leader \(likely\)[^]*Evidence - lease, 40 s ago: It lapsed/,
    );
  });

  it.each([true, false])('fits the longest names into 80 columns, with unfold %s', (unfold) => {
    const [namespace, name] = ['n'.repeat(63), 'x'.repeat(63)];
    const nextSteps = [{ text: name, command: `kubectl -n ${namespace} rollout undo statefulset/${name}` }];
    const long = {
      ...failing,
      ...{ namespace, name, key: `${namespace}/StatefulSet/${name}`, kind: 'StatefulSet' },
      headline: `${'word '.repeat(50)}${'x'.repeat(200)}`,
      cause: { ...failing.cause!, pod: 'p'.repeat(253), nextSteps },
    };
    const output = text([long, long, entryOf(name)], sourceOf({ cluster: 'c'.repeat(120) }), { unfold });
    expect(output.split('\n').filter((line) => line.length > 80)).toEqual([]);
  });

  it('drops control characters from the cluster', () => {
    const noisy = 'a\u001b[2Jb\u0007\r\u009b\u202e';
    const cause = { ...failing.cause!, nextSteps: [{ text: noisy, command: noisy }] };
    const output = text([{ ...failing, headline: noisy, cause }], sourceOf({ cluster: noisy }));
    expect(output).toContain('ab: 1 failing');
    expect(output.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  });

  it('uses colour when asked to', () => {
    expect(text([failing], sourceOf(), { colour: true })).toContain('\u001b[1;31m✕ FAILING');
  });

  it('names blind spots and bad annotations, even on a healthy controller', () => {
    const spot = {
      id: '1',
      namespace: 'db',
      resource: 'events',
      problem: 'whyz may not list events in db',
      hides: 'Probe failures',
      remedy: null,
    };
    const output = text([entryOf('a')], sourceOf({ blindSpots: [spot] }), {
      detailOf: () => new FakeCluster({ settingErrors: ['whyz/watch is "yes"'] }).detail(),
    });
    expect(output).toContain('Blind spot: whyz may not list events in db\n  Hidden: Probe failures');
    expect(output).toContain('Bad annotation on db/Deployment/a\n  - whyz/watch is "yes"');
  });

  it('says what to try when it found no controller', () => {
    expect(text([])).toMatch(/no controllers among 9 workloads\nUse --all/);
  });
});
