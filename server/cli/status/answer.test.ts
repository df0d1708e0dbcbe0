import { describe, expect, it } from 'vitest';
import { entryOf, sourceOf } from '../../../lib/testing/views';
import { answerTo } from './answer';
import { parseTarget } from './target';
import { workloadResources } from '../../../lib/kube/kinds/registry';

const blind = (namespace: string | null, resources = workloadResources) => ({
  schemaVersion: 1,
  now: 0,
  controllers: [],
  source: sourceOf({
    blindSpots: resources.map((resource) => ({
      id: resource,
      namespace,
      resource,
      problem: `whyz may not list ${resource}`,
      hides: '',
      remedy: null,
    })),
  }),
});

describe('the answer', () => {
  it.each([
    ['deploy/a', 'Deployment'],
    ['deployments.v1.apps/a', 'Deployment'],
    ['DaemonSet/a', 'DaemonSet'],
    ['ds/a', 'DaemonSet'],
    ['sts/a', 'StatefulSet'],
    ['po/a', 'Pod'],
    ['a', null],
  ])('understands %s', (text, kind) => {
    expect(parseTarget(text)).toEqual({ kind, name: 'a' });
  });

  it('holds only the workload asked for', () => {
    const controllers = [entryOf('a'), entryOf('a', { kind: 'DaemonSet' }), entryOf('b')];
    expect(answerTo({ ...blind(null, []), controllers }, parseTarget('ds/a'), []).controllers).toEqual([
      controllers[1],
    ]);
  });

  it('is refused when no workload at all may be listed', () => {
    expect(() => answerTo(blind(null), null, [])).toThrow(/whyz may not list deployments.*-n/);
    expect(() => answerTo(blind('db'), null, ['db'])).toThrow('Cannot list');
  });

  it('may be empty when something could be listed', () => {
    expect(answerTo(blind('db'), null, ['db', 'net']).controllers).toEqual([]);
    expect(answerTo(blind(null, ['daemonsets']), null, []).controllers).toEqual([]);
  });

  it('does not call a workload absent when it may only be hidden', () => {
    expect(() => answerTo(blind(null, ['daemonsets']), parseTarget('ds/a'), [])).toThrow(
      'Cannot list daemonsets',
    );
    expect(() => answerTo(blind(null, ['daemonsets']), parseTarget('a'), [])).toThrow('It may be hidden');
  });
});
