import { describe, expect, it } from 'vitest';
import { TestRollout } from '../../../lib/gate/testing/test-rollout';
import { goPanic, leaseAcquired, sourceStarted, workersStarted } from '../../../lib/testing/lines';
import { sourceOf } from '../../../lib/testing/views';
import type { ControllerEntry } from '../../../lib/view/entry';
import { statusText } from './status-text';

const text = (fake: TestRollout, controllers: ControllerEntry[] = [fake.entry()]) =>
  statusText(
    { schemaVersion: 1, now: fake.now, source: sourceOf(), controllers },
    { colour: false, unfold: false, detailOf: () => fake.detail() },
  );

function withOldLeader() {
  const fake = new TestRollout();
  fake.pod('old').start().ready().log(leaseAcquired, sourceStarted('Pod'), workersStarted());
  return fake.wait(20);
}

describe('the status text of a rollout', () => {
  it('gives the blocker, the leader, the change, the groups, and the way back once', () => {
    const fake = withOldLeader().status({ total: 2 });
    fake.newPod().start().log(goPanic('boom')).exit(2);
    const output = text(fake);
    expect(output).toContain('Rollout  - Revision 2: 0 of 1 pod Ready; 1 older left (blocked)');
    expect(output).toContain('- New pods fail, as above.');
    expect(output).toContain('Leader   - old (revision 1, old)');
    expect(output).toContain('image of manager: db-operator:1 → db-operator:2');
    expect(output).toContain('Pods     - Panic: 1 pod\n           - Healthy: 1 pod');
    expect(output.match(/--to-revision=1/g)).toHaveLength(1);
  });

  it('unfolds a healthy controller only while its rollout is unfinished', () => {
    const fake = withOldLeader();
    expect(text(fake)).not.toContain('Rollout');
    expect(text(fake.status({ paused: true }, { updated: 0 }))).toMatch(/The rollout is paused[^]*Way back/);
  });

  it('names a partition when asked for a workload whose rollout counts as complete', () => {
    const fake = withOldLeader();
    const rollout = { ...fake.detail().rollout!, blockers: ['Its partition of 1 keeps 1 pod.'] };
    const output = statusText(
      { schemaVersion: 1, now: fake.now, source: sourceOf(), controllers: [fake.entry()] },
      { colour: false, unfold: true, detailOf: () => ({ ...fake.detail(), rollout }) },
    );
    expect(output).toMatch(/\(complete\)\n +- Its partition of 1/);
  });

  it('says, even in brief, that the Ready pods are old ones', () => {
    const fake = withOldLeader().status({ total: 2 });
    fake.newPod().start().log(goPanic('boom')).exit(2);
    expect(text(fake, [fake.entry(), fake.entry()])).toMatch(/First[^]*0 of 1 pod Ready; 1 older left\n/);
  });

  it('has one banner for a shared failure, and names the writes that are blocked', () => {
    const fake = new TestRollout().status({ available: 0 }, { ready: 0 });
    const state = { kind: 'waiting', reason: 'ErrImagePull', message: 'no such host' } as const;
    fake.newPod().change({ state });
    const remedy = { text: 'Let writes through.' };
    const blockedWrites = [{ webhook: 'v.db.example', writes: ['create of pods'], narrowed: false, remedy }];
    const output = text(fake, [
      { ...fake.entry(), blockedWrites },
      { ...fake.entry(), key: 'db/Deployment/other' },
    ]);
    expect(output).toContain('2 controllers cannot pull their images from registry.example');
    expect(output).toContain('Blocks   - create of pods (webhook v.db.example)');
    expect(text(fake, [{ ...fake.entry(), blockedWrites }])).toContain(
      'db.example)\n  Unblock  - Let writes',
    );
  });
});
