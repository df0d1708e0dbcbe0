import { expect, test } from 'vitest';
import { ownsPod } from '../ownership';
import { summarizePod } from '../pod';
import { summarizeRevision } from '../revision';
import { summarizeWorkload } from '../workload';
import { workloadKinds } from './registry';

test.each(workloadKinds)('a $kind has its pods and revisions', (kind) => {
  const ownerOf = (kind: string, name: string, uid: string) => [
    { apiVersion: '', kind, name, uid, controller: true },
  ];
  const workload = summarizeWorkload(kind.kind, {
    metadata: { name: 'op', uid: 'u' },
    spec: { selector: {}, template: {} },
  });
  const ownerReferences = ownerOf(kind.kind, 'op', 'u');
  const labels = { [kind.revisionLabel]: kind.isLabelledByName ? 'op-7c9f' : '7c9f' };
  const hasSets = kind.revisions === 'replicasets';
  const pod = summarizePod({
    metadata: { labels, ownerReferences: hasSets ? ownerOf('ReplicaSet', 'op-7c9f', 'r') : ownerReferences },
  });
  const annotations = { [kind.revisionAnnotation ?? 'none']: '3' };
  const revision = {
    metadata: { name: 'op-7c9f', labels, annotations, ownerReferences },
    ...(!hasSets && { revision: 3 }),
  };

  expect(ownsPod(workload, pod)).toBe(true);
  expect(summarizeRevision(revision, String)).toMatchObject({
    ownerUid: 'u',
    fact: { hash: pod.fact.revision, number: 3 },
  });
});
