import { describe, expect, test } from 'vitest';
import type { Settings } from '../../observations/facts';
import { containerFact, podFact } from '../../testing/facts';
import { error, forbidden, goPanic, info, watchFailed } from '../../testing/lines';
import { klog } from '../../testing/saved-log';
import { Story } from '../../testing/story';
import { loopStarted, reconcileFailed, retry, scrape } from './testing/operator';

const names = ['orders', 'carts', 'stock'];
const denied = forbidden('secrets', 'create', 'in the namespace "shop"');
const notServed = 'the server could not find the requested resource';
const each = (cause: string, loop?: string) =>
  names.map((name) => reconcileFailed(name, `${name}: ${cause}`, loop));

function running(lines = loopStarted(), settings: Settings = {}) {
  const story = new Story({ settings });
  return {
    story,
    pod: story
      .pod()
      .start()
      .ready()
      .log(...lines),
  };
}

/** The verdict, then the cause or the warnings, each with its subject. */
function said(story: Story) {
  const { verdict, cause, warnings } = story.entry();
  return [verdict, ...(cause ? [cause] : warnings).map(({ id, subject }) => `${id}=${subject}`)].join(' ');
}

describe('none of its work succeeds', () => {
  test('has its root as the cause, and the counts beside an empty queue', () => {
    const { story, pod } = running();
    retry(story, pod, each(denied), (tries) => scrape(story, pod, { cluster: [0, 3 * tries] }));
    const { cause, queues } = story.entry();
    expect(said(story)).toBe('failing rbac-denied=secrets');
    expect(story.entry().phases.at(-1)?.outcome).toBe('failed');
    expect(cause?.evidence.map(({ text }) => text)).toContain(
      '18 of 18 reconciles of cluster have failed since it started',
    );
    expect(queues[0]).toMatchObject({
      depth: { value: 0 },
      reconciles: { value: { succeeded: 0, failed: 18 } },
      retries: { value: 18 },
    });
  });

  test('in words that no rule knows, which are quoted', () => {
    const { story, pod } = running();
    retry(story, pod, each('the ledger is sealed'));
    expect(said(story)).toBe('failing reconciles-failing=cluster');
    expect(story.entry().headline).toContain('the ledger is sealed');
  });

  test('after a long time of working', () => {
    const { story, pod } = running();
    scrape(story.wait(3600), pod, { cluster: [5000, 0] });
    retry(story.wait(5), pod, each(denied), (tries) => scrape(story, pod, { cluster: [5000, 3 * tries] }));
    expect(said(story)).toBe('failing rbac-denied=secrets');
  });

  test('by its counters alone, when its log says nothing', () => {
    const { story, pod } = running();
    scrape(story.wait(30), pod, { cluster: [0, 112] });
    expect(said(story)).toBe('failing reconciles-failing=cluster');
  });

  test('though a loop on a built-in kind has had successes', () => {
    const { story, pod } = running([...loopStarted(), ...loopStarted('Pod', '')]);
    retry(story, pod, each(denied), (tries) => scrape(story, pod, { cluster: [0, 3 * tries], pod: [9, 0] }));
    expect(said(story)).toBe('failing rbac-denied=secrets');
  });

  test('and a refused event, though it is the commonest error, is not the root', () => {
    const { story, pod } = running();
    const event = error('Server rejected event (will not retry!)', forbidden('events', 'create'));
    retry(story, pod, [...each('the ledger is sealed'), event, event, event, event]);
    expect(story.entry().cause?.id).toBe('reconciles-failing');
  });

  test('in a program that works in rounds, and names no object', () => {
    const { story, pod } = running([info('Started')]);
    for (let round = 0; round < 3; round++) {
      pod.log(error('Failed to sync records', 'the zone is frozen'));
      story.wait(60);
    }
    expect(said(story)).toBe('failing reconciles-failing=reconciles');
  });

  test('when each try takes so long that no object gets a second', () => {
    const { story, pod } = running();
    for (const name of 'abcdef') {
      story.wait(30);
      pod.log(reconcileFailed(name, 'Get "https://cloud.example/v1": context deadline exceeded'));
    }
    expect(said(story.wait(25))).toBe('failing dependency-unreachable=cloud.example');
  });

  test('when it may list none of the kinds that it names', () => {
    const { story, pod } = running([klog('I', '"Active resources" activeStoreNames="nodes,pods"')]);
    retry(story, pod, [watchFailed('Node', forbidden('nodes'))]);
    expect(said(story)).toBe('at-risk degraded=Node');
    retry(story, pod, [watchFailed('Node', forbidden('nodes')), watchFailed('Pod', forbidden('pods'))]);
    expect(said(story)).toBe('failing rbac-denied=nodes');
  });

  test('when nearly all of its loops have done nothing since an informer failed at start', () => {
    const { story, pod } = running(
      [...'abcde'].map((loop) => klog('I', `"starting controller" controller="${loop}"`)),
    );
    retry(story, pod, [watchFailed('Secret', forbidden('secrets'))], () => scrape(story, pod, { a: [8, 0] }));
    expect(said(story)).toBe('failing rbac-denied=secrets');
    scrape(story.wait(1), pod, { a: [8, 0], b: [8, 0], c: [8, 0] });
    expect(said(story)).toBe('at-risk degraded=Secret');
  });

  test('when most loops wait for a kind, and the one that has synced is idle', () => {
    const waits = [...'abc'].map((loop) => klog('I', `"Waiting for caches to sync" controller="${loop}"`));
    const { story, pod } = running([...waits, klog('I', '"Caches are synced" controller="c"')]);
    retry(story, pod, [watchFailed('Secret', forbidden('secrets'))], () => scrape(story, pod, { c: [0, 0] }));
    expect(said(story)).toBe('failing rbac-denied=secrets');
    scrape(story.wait(1), pod, { c: [1, 0] });
    expect(said(story)).toBe('at-risk degraded=Secret');
  });

  test('when an informer words its last failure differently', () => {
    const { story, pod } = running([]);
    retry(story, pod, [watchFailed('Cluster', forbidden('clusters'))]);
    pod.log(watchFailed('Cluster', `giving up: ${forbidden('clusters')}`));
    expect(said(story)).toBe('failing rbac-denied=clusters');
  });

  test('until the retries stop', () => {
    const { story, pod } = running();
    retry(story, pod, each(denied));
    expect(said(story.wait(30))).toMatch(/^failing/);
    expect(said(story.wait(30))).toBe('healthy');
  });

  test('is not yet said in the first seconds, and nor is healthy', () => {
    const { story, pod } = running();
    pod.log(...each(denied));
    expect(said(story.wait(2))).toBe('starting');
    expect(said(story.wait(20))).toBe('healthy');
  });
});

describe('a part is out', () => {
  test('one loop of two', () => {
    const { story, pod } = running([...loopStarted(), ...loopStarted('Backup')]);
    retry(story, pod, each(denied, 'backup'), (tries) =>
      scrape(story, pod, { cluster: [tries, 0], backup: [0, 3 * tries] }),
    );
    expect(said(story)).toBe('at-risk degraded=backup');
    expect(story.entry().headline).toMatch(/^Loop backup gets nothing done\. Permission denied/);
  });

  test('some objects, for a reason of its own, while others succeed', () => {
    const { story, pod } = running();
    retry(story, pod, each(denied), (tries) => scrape(story, pod, { cluster: [10 * tries, 3 * tries] }));
    expect(said(story)).toBe('at-risk degraded=cluster');
  });

  test('when every object is refused as invalid in the same way, which may be its own doing', () => {
    const { story, pod } = running();
    retry(story, pod, each('Deployment.apps is invalid: spec.selector: field is immutable'));
    expect(said(story)).toBe('at-risk degraded=cluster');
  });

  test('though one reconcile has succeeded since, as that of a deleted object does', () => {
    const { story, pod } = running();
    scrape(story.wait(3600), pod, { cluster: [500, 0] });
    retry(story.wait(5), pod, each('the ledger is sealed'), (tries) =>
      scrape(story, pod, { cluster: [tries > 4 ? 501 : 500, 3 * tries] }),
    );
    expect(said(story)).toBe('at-risk degraded=cluster');
  });

  test('when it logs its errors, asks for a requeue, and counts each as a success', () => {
    const { story, pod } = running();
    const lines = names.map((name) =>
      error('Reconciliation failed', 'the ledger is sealed', {
        controller: 'cluster',
        namespace: 'shop',
        name,
      }),
    );
    retry(story, pod, lines, (tries) => scrape(story, pod, { cluster: [3 * tries, 0] }));
    expect(said(story)).toBe('at-risk degraded=cluster');
  });

  test('when one tenant’s objects fail in a controller that is otherwise quiet', () => {
    const { story, pod } = running();
    scrape(story.wait(3600), pod, { cluster: [500, 0] });
    retry(story.wait(5), pod, each('the ledger is sealed'), (tries) =>
      scrape(story, pod, { cluster: [500, 3 * tries] }),
    );
    expect(said(story)).toBe('at-risk degraded=cluster');
  });

  test('when whyz joins late, and cannot tell whether the rest still works', () => {
    const { story, pod } = running();
    retry(story.wait(3600), pod, each(denied));
    scrape(story, pod, { cluster: [5000, 18] });
    expect(said(story)).toBe('at-risk degraded=cluster');
  });

  test('each kind that it cannot watch, with no CRD to install for a built-in one', () => {
    const { story, pod } = running([klog('I', '"Active resources"')]);
    retry(
      story,
      pod,
      ['MutatingAdmissionPolicy', 'Backup'].map((kind) => watchFailed(kind, notServed)),
    );
    expect(said(story)).toBe('at-risk degraded=Backup degraded=MutatingAdmissionPolicy');
    const advice = story.entry().warnings.map(({ nextSteps }) => nextSteps[0]?.text);
    expect(advice).toEqual([
      expect.stringContaining('Install the CRD'),
      expect.stringContaining('built-in API'),
    ]);
  });

  test('but its own kind is all of its job', () => {
    const { story, pod } = running();
    retry(story.wait(600), pod, [watchFailed('Cluster', forbidden('clusters'))]);
    expect(said(story)).toBe('failing rbac-denied=clusters');
  });

  test('and so is a kind that all its workers wait for', () => {
    const { story, pod } = running();
    retry(story, pod, [watchFailed('PersistentVolumeClaim', forbidden('persistentvolumeclaims'))]);
    expect(said(story)).toBe('at-risk degraded=PersistentVolumeClaim');
    pod.metrics({ depth: 9, longestRunningSeconds: 31, workCount: 0 }, { activeWorkers: 2 });
    expect(said(story)).toBe('failing rbac-denied=persistentvolumeclaims');
  });

  test('a loop that it has switched off, which only a restart brings back', () => {
    const absent =
      'level=warn msg="resource \\"thanosrulers\\" (group: \\"monitoring.coreos.com/v1\\") not installed in the cluster"';
    const { story } = running([
      absent,
      'level=info msg="successfully synced all caches" component=prometheus-controller',
    ]);
    expect(said(story.wait(3600))).toBe('at-risk degraded=thanosrulers.monitoring.coreos.com');
    expect(story.entry().warnings[0]?.nextSteps[1]?.command).toContain('rollout restart');
  });

  test('a kind that kopf waits for is all of its job, until that is served', () => {
    const { story } = running([
      "[2026-03-14 03:00:00,000] kopf._core.reactor.o [WARNING ] Unresolved resources cannot be served (try creating their CRDs): Selector(group='a.example', version='v1', any_name='notices')",
    ]);
    expect(said(story.wait(20))).toBe('failing crd-missing=notices.a.example');
    const answer = {
      type: 'object-count',
      source: 'notices.a.example',
      count: 0,
      unavailable: null,
      served: true,
    } as const;
    story.observe({ ...answer, controller: story.key });
    expect(said(story)).toBe('healthy');
  });
});

describe('an object that fails by itself', () => {
  test.each([
    ['its spec is wrong', 'spec.replicas: must be odd'],
    ['its own server is down', 'dial tcp 10.0.0.9:5432: connect: connection refused'],
    ['its tenant’s quota is used up', 'pods "a" is forbidden: exceeded quota: compute'],
    ['a remote cluster is down', 'Get "https://10.9.9.9:6443/api": dial tcp 10.9.9.9:6443: i/o timeout'],
    ['nobody knows why', 'the ledger is sealed'],
    ['its tenant’s account is refused', denied.replace('db:db-operator', 'shop:deployer')],
  ])('is named, and colours nothing, when %s', (_, cause) => {
    const { story, pod } = running();
    retry(story, pod, [reconcileFailed('orders', cause)], (tries) =>
      scrape(story, pod, { cluster: [2, tries] }),
    );
    expect(story.entry()).toMatchObject({
      verdict: 'healthy',
      headline: expect.stringContaining('shop/orders'),
      repeatingErrors: [
        { loop: 'cluster', object: 'shop/orders', count: 6, error: expect.stringContaining(cause) },
      ],
    });
  });

  test('as do several, each for a reason of its own', () => {
    const { story, pod } = running();
    const reasons = ['no such plan', 'the ledger is sealed', 'quota is used up'];
    retry(
      story,
      pod,
      names.map((name, index) => reconcileFailed(name, reasons[index] ?? '')),
    );
    expect(said(story)).toBe('healthy');
  });
});

test('conflicts, however many, are no failure', () => {
  const { story, pod } = running();
  scrape(story.wait(3600), pod, { cluster: [500, 0] });
  retry(
    story.wait(5),
    pod,
    each('Operation cannot be fulfilled on clusters: the object has been modified'),
    (tries) => scrape(story, pod, { cluster: [500, 30 * tries] }),
  );
  expect(story.entry()).toMatchObject({ verdict: 'healthy', repeatingErrors: [] });
});

test('an error beside the work is said, and is a warning only when the log says little else', () => {
  const line = error('Cannot export traces', 'the collector is full');
  const busy = running();
  retry(busy.story, busy.pod, [line, info('tick'), info('tick')]);
  expect(busy.story.entry()).toMatchObject({
    verdict: 'healthy',
    headline: expect.stringContaining('the collector is full'),
  });
  const quiet = running();
  retry(quiet.story, quiet.pod, [line]);
  expect(said(quiet.story)).toBe('at-risk degraded=errors');
  scrape(quiet.story, quiet.pod, { cluster: [0, 0] });
  expect(said(quiet.story)).toBe('healthy');
});

describe('whyz/ignore', () => {
  const lacking = (ignore: Settings['ignore']) => {
    const { story, pod } = running(loopStarted(), { ignore });
    retry(
      story,
      pod,
      ['Backup', 'Ingress'].map((kind) => watchFailed(kind, notServed)),
    );
    return story;
  };

  test('accepts one subject and leaves the others, whose step keeps what is accepted', () => {
    const story = lacking([{ id: 'degraded', subject: 'backup' }]);
    expect(said(story)).toBe('at-risk degraded=Ingress');
    expect(story.entry().ignored).toMatchObject([{ id: 'degraded', subject: 'Backup' }]);
    expect(story.entry().warnings[0]?.nextSteps.at(-1)?.command).toContain(
      'whyz/ignore=degraded=backup,degraded=Ingress',
    );
  });

  test('accepts a whole id, and the headline still says so', () => {
    const entry = lacking([{ id: 'degraded', subject: null }]).entry();
    expect(entry).toMatchObject({
      verdict: 'healthy',
      warnings: [],
      headline: expect.stringContaining('whyz/ignore'),
    });
    expect(entry.ignored).toHaveLength(2);
  });

  test('accepts a cause, and not the next one', () => {
    const { story, pod } = running(loopStarted(), { ignore: [{ id: 'panic', subject: null }] });
    pod.log(goPanic('boom')).exit(2);
    expect(story.entry()).toMatchObject({
      verdict: 'healthy',
      cause: null,
      crashes: [],
      ignored: [{ id: 'panic' }],
    });
    pod.start().exit(137, 'OOMKilled');
    expect(story.entry().cause?.id).toBe('oom-killed');
  });
});

describe('a sidecar', () => {
  function beside(lines: string[]) {
    const story = new Story();
    const containers = ['manager', 'proxy'].map((name) =>
      containerFact({ name, ready: true, state: { kind: 'running', runId: name, startedAt: story.now } }),
    );
    const pod = podFact('a', { containers, primaryContainer: 'manager' });
    story.observe({ type: 'pod', controller: story.key, pod });
    for (const [index, text] of lines.entries()) {
      const run = { podUid: pod.uid, container: 'proxy', id: 'proxy' };
      const logged = [{ number: index + 1, at: story.wait(6).now, text }];
      story.observe({
        type: 'log',
        controller: story.key,
        run,
        lines: logged,
        afterGap: false,
        caughtUp: true,
      });
    }
    return story;
  }

  test('does not prove that the controller has synced', () => {
    const story = beside([
      klog('I', 'Waiting for caches to sync for certs'),
      klog('I', 'Caches are synced for certs'),
    ]);
    expect(story.entry()).toMatchObject({ verdict: 'healthy', judgedByReadiness: true });
  });

  test('whose informer fails does not make the controller fail', () => {
    const story = beside(Array.from({ length: 4 }, () => watchFailed('ConfigMap', forbidden('configmaps'))));
    expect(said(story)).toBe('at-risk degraded=ConfigMap');
    expect(story.entry().headline).toMatch(/^Sidecar proxy/);
  });
});
