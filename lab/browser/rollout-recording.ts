import type { RevisionFact } from '../../lib/observations/rollout';
import { epoch, rolloutFact, workloadFact } from '../../lib/testing/facts';
import * as lines from '../../lib/testing/lines';
import type { FakeCluster } from '../../lib/testing/fake-cluster';
import type { FakePod } from '../../lib/testing/fake-pod';
import type { Recording } from '../../server/recording/format';
import { recordFakes, type Begin } from './fake-recording';

function revision(number: number, settings: Record<string, string> = {}): RevisionFact {
  const all = { image: `registry.example/db-operator:0.${number + 22}`, ...settings };
  const fields = Object.entries(all).map(([what, value]) => ({ container: 'manager', what, value }));
  return { hash: `r${number}`, number, createdAt: epoch, fields };
}

function beginSync(fake: FakeCluster, name: string, hash: string): FakePod {
  const pod = fake.pod(name, {}, { revision: hash }).start();
  fake.wait(1);
  return pod.log(lines.sourceStarted('ConfigMap'));
}

/** Revision 6 started quickly, 7 slowly, and 8 times out. */
function stuckDeployment(begin: Begin): void {
  const fake = begin({ ready: 1, rollout: rolloutFact() });
  const oldest = beginSync(fake, 'db-operator-r6-a', 'r6');
  fake.wait(12);
  oldest.log(lines.workersStarted()).ready();
  const good = beginSync(fake, 'db-operator-r7-a', 'r7');
  fake.wait(40);
  good.log(lines.workersStarted()).ready();
  oldest.remove();

  const progressing = { type: 'Progressing', reason: 'ReplicaSetUpdated', message: null, changedAt: null };
  const workload = workloadFact({
    ready: 1,
    conditions: [{ ...progressing, status: 'True' }],
    rollout: rolloutFact({ total: 2, progressedAt: fake.wait(5).now }),
  });
  fake.observe({ type: 'workload', workload });
  const revisions = [
    revision(8, { 'memory limit': '256 MiB', 'env WATCH_ALL': 'set' }),
    revision(7, { 'memory limit': '512 MiB' }),
    revision(6),
  ];
  fake.observe({ type: 'revisions', controller: fake.key, revisions });
  const bad = beginSync(fake, 'db-operator-r8-a', 'r8');
  fake.wait(120);
  bad.log(lines.syncTimedOut('ConfigMap')).exit(1);
}

/** It panics on every tenth node, and those are the arm64 ones. */
function splitDaemonSet(begin: Begin, name: string, nodes: number): void {
  const counts = { desired: nodes, updated: nodes, ready: nodes - Math.ceil(nodes / 10) };
  const fake = begin({ uid: name, kind: 'DaemonSet', name, ...counts });
  for (let index = 0; index < nodes; index++) {
    const [node, broken] = [`node-${index}`, index % 10 === 0];
    const traits = { zone: null, architecture: broken ? 'arm64' : 'amd64', kernel: null };
    fake.observe({ type: 'node', node: { name: node, ready: null, kubeletVersion: null, ...traits } });
    const pod = fake.pod(`${name}-${index}`, {}, { node }).start();
    if (broken) pod.log(lines.goPanic('unaligned 64-bit atomic operation')).exit(2);
    else pod.log(lines.sourceStarted('Pod'), lines.workersStarted()).ready();
  }
}

function unpulled(begin: Begin, name: string): FakeCluster {
  const fake = begin({ uid: name, name, rollout: rolloutFact({ available: 0 }) });
  const image = `registry.example/${name}:2.0`;
  const message = `Back-off pulling image "${image}"`;
  const state = { kind: 'waiting', reason: 'ImagePullBackOff', message } as const;
  fake.pod(`${name}-a`, { image, state }, { phase: 'Pending' });
  return fake;
}

function settledDeployment(begin: Begin): void {
  const fake = begin({ uid: 'backup', name: 'backup', ready: 1, rollout: rolloutFact() });
  fake.observe({ type: 'revisions', controller: fake.key, revisions: [revision(2), revision(1)] });
  beginSync(fake, 'backup-a', 'r2').log(lines.workersStarted()).ready();
}

/** A cluster with one of each thing that the rollout views draw. It opens once all of it has happened. */
export function rolloutRecording(nodes: number): Recording {
  return recordFakes(185, (begin) => {
    stuckDeployment(begin);
    settledDeployment(begin);
    splitDaemonSet(begin, 'nic-agent', nodes);
    splitDaemonSet(begin, 'disk-agent', 12);
    unpulled(begin, 'cert-rotator');
    const policy = unpulled(begin, 'policy');
    const webhook = { configuration: 'policy', name: 'pods.policy.example', narrowed: false };
    policy.observe({
      type: 'webhooks',
      controller: policy.key,
      webhooks: [
        { ...webhook, kind: 'ValidatingWebhookConfiguration', writes: ['create and update of pods'] },
      ],
    });
    policy.observe({ type: 'surveyed', workloadsSeen: 6 });
  });
}
