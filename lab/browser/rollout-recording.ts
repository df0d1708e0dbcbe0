import type { WorkloadFact } from '../../lib/observations/facts';
import type { Observation } from '../../lib/observations/observation';
import type { RevisionFact, RolloutFact } from '../../lib/observations/rollout';
import { epoch, workloadFact } from '../../lib/testing/facts';
import * as lines from '../../lib/testing/lines';
import { Story } from '../../lib/testing/story';
import type { StoryPod } from '../../lib/testing/story-pod';
import type { Recording } from '../../server/recording/format';

type Begin = (workload: Partial<WorkloadFact>) => Story;

function rollout(change: Partial<RolloutFact>): RolloutFact {
  const settled = { generation: 1, observedGeneration: 1, total: 1, available: 1, progressedAt: null };
  return { ...settled, paused: false, strategy: 'RollingUpdate', partition: 0, manager: null, ...change };
}

function revision(number: number, settings: Record<string, string> = {}): RevisionFact {
  const all = { image: `registry.example/db-operator:0.${number + 22}`, ...settings };
  const fields = Object.entries(all).map(([what, value]) => ({ container: 'manager', what, value }));
  return { hash: `r${number}`, number, createdAt: epoch, fields };
}

function beginSync(story: Story, name: string, hash: string): StoryPod {
  const pod = story.pod(name, {}, { revision: hash }).start();
  story.wait(1);
  return pod.log(lines.sourceStarted('ConfigMap'));
}

/** Revision 6 started quickly, 7 slowly, and 8 times out. */
function stuckDeployment(begin: Begin): void {
  const story = begin({ ready: 1, rollout: rollout({}) });
  const oldest = beginSync(story, 'db-operator-r6-a', 'r6');
  story.wait(12);
  oldest.log(lines.workersStarted()).ready();
  const good = beginSync(story, 'db-operator-r7-a', 'r7');
  story.wait(40);
  good.log(lines.workersStarted()).ready();
  oldest.remove();

  const progressing = { type: 'Progressing', reason: 'ReplicaSetUpdated', message: null, changedAt: null };
  const workload = workloadFact({
    ready: 1,
    conditions: [{ ...progressing, status: 'True' }],
    rollout: rollout({ total: 2, progressedAt: story.wait(5).now }),
  });
  story.observe({ type: 'workload', workload });
  const revisions = [
    revision(8, { 'memory limit': '256 MiB', 'env WATCH_ALL': 'set' }),
    revision(7, { 'memory limit': '512 MiB' }),
    revision(6),
  ];
  story.observe({ type: 'revisions', controller: story.key, revisions });
  const bad = beginSync(story, 'db-operator-r8-a', 'r8');
  story.wait(120);
  bad.log(lines.syncTimedOut('ConfigMap')).exit(1);
}

/** It panics on every tenth node, and those are the arm64 ones. */
function splitDaemonSet(begin: Begin, name: string, nodes: number): void {
  const counts = { desired: nodes, updated: nodes, ready: nodes - Math.ceil(nodes / 10) };
  const story = begin({ uid: name, kind: 'DaemonSet', name, ...counts });
  for (let index = 0; index < nodes; index++) {
    const [node, broken] = [`node-${index}`, index % 10 === 0];
    const traits = { zone: null, architecture: broken ? 'arm64' : 'amd64', kernel: null };
    story.observe({ type: 'node', node: { name: node, ready: null, kubeletVersion: null, ...traits } });
    const pod = story.pod(`${name}-${index}`, {}, { node }).start();
    if (broken) pod.log(lines.goPanic('unaligned 64-bit atomic operation')).exit(2);
    else pod.log(lines.sourceStarted('Pod'), lines.workersStarted()).ready();
  }
}

function unpulled(begin: Begin, name: string): Story {
  const story = begin({ uid: name, name, rollout: rollout({ available: 0 }) });
  const image = `registry.example/${name}:2.0`;
  const message = `Back-off pulling image "${image}"`;
  const state = { kind: 'waiting', reason: 'ImagePullBackOff', message } as const;
  story.pod(`${name}-a`, { image, state }, { phase: 'Pending' });
  return story;
}

function settledDeployment(begin: Begin): void {
  const story = begin({ uid: 'backup', name: 'backup', ready: 1, rollout: rollout({}) });
  story.observe({ type: 'revisions', controller: story.key, revisions: [revision(2), revision(1)] });
  beginSync(story, 'backup-a', 'r2').log(lines.workersStarted()).ready();
}

/** A cluster with one of each thing that the rollout views draw. It opens once all of it has happened. */
export function rolloutRecording(nodes: number): Recording {
  const observations: Observation[] = [];
  class RecordedStory extends Story {
    override observe(observation: Parameters<Story['observe']>[0]): void {
      observations.push({ ...observation, at: this.now });
    }
  }
  const begin: Begin = (workload) => new RecordedStory(workload);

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
    webhooks: [{ ...webhook, kind: 'ValidatingWebhookConfiguration', writes: ['create and update of pods'] }],
  });
  policy.observe({ type: 'surveyed', workloadsSeen: 6 });

  const opensAt = epoch + 185_000;
  return {
    header: { cluster: 'test', startsAt: epoch, opensAt, endsAt: opensAt + 300_000 },
    observations: observations.toSorted((a, b) => a.at - b.at),
  };
}
