import { describe, expect, test } from 'vitest';
import type { Settings } from '../../observations/facts';
import { containerFact, podFact } from '../../testing/facts';
import { error, forbidden, goPanic, info, watchFailed } from '../../testing/lines';
import { klog } from '../../testing/saved-log';
import { FakeCluster } from '../../testing/fake-cluster';
import { loopStarted, reconcileFailed, retry, scrape } from './testing/operator';

const names = ['orders', 'carts', 'stock'];
const denied = forbidden('secrets', 'create', 'in the namespace "shop"');
const notServed = 'the server could not find the requested resource';
const each = (cause: string, loop?: string) =>
  names.map((name) => reconcileFailed(name, `${name}: ${cause}`, loop));

function running(lines = loopStarted(), settings: Settings = {}) {
  const fake = new FakeCluster({ settings });
  return {
    fake,
    pod: fake
      .pod()
      .start()
      .ready()
      .log(...lines),
  };
}

/** The verdict, then the cause or the warnings, each with its subject. */
function said(fake: FakeCluster) {
  const { verdict, cause, warnings } = fake.entry();
  return [verdict, ...(cause ? [cause] : warnings).map(({ id, subject }) => `${id}=${subject}`)].join(' ');
}

describe('none of its work succeeds', () => {
  test('has its root as the cause, and the counts beside an empty queue', () => {
    const { fake, pod } = running();
    retry(fake, pod, each(denied), (tries) => scrape(fake, pod, { cluster: [0, 3 * tries] }));
    const { cause, queues } = fake.entry();
    expect(said(fake)).toBe('failing rbac-denied=secrets');
    expect(fake.entry().phases.at(-1)?.outcome).toBe('failed');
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
    const { fake, pod } = running();
    retry(fake, pod, each('the ledger is sealed'));
    expect(said(fake)).toBe('failing reconciles-failing=cluster');
    expect(fake.entry().headline).toContain('the ledger is sealed');
  });

  test('after a long time of working', () => {
    const { fake, pod } = running();
    scrape(fake.wait(3600), pod, { cluster: [5000, 0] });
    retry(fake.wait(5), pod, each(denied), (tries) => scrape(fake, pod, { cluster: [5000, 3 * tries] }));
    expect(said(fake)).toBe('failing rbac-denied=secrets');
  });

  test('by its counters alone, when its log says nothing', () => {
    const { fake, pod } = running();
    scrape(fake.wait(30), pod, { cluster: [0, 112] });
    expect(said(fake)).toBe('failing reconciles-failing=cluster');
  });

  test('though a loop on a built-in kind has had successes', () => {
    const { fake, pod } = running([...loopStarted(), ...loopStarted('Pod', '')]);
    retry(fake, pod, each(denied), (tries) => scrape(fake, pod, { cluster: [0, 3 * tries], pod: [9, 0] }));
    expect(said(fake)).toBe('failing rbac-denied=secrets');
  });

  test('and a refused event, though it is the commonest error, is not the root', () => {
    const { fake, pod } = running();
    const event = error('Server rejected event (will not retry!)', forbidden('events', 'create'));
    retry(fake, pod, [...each('the ledger is sealed'), event, event, event, event]);
    expect(fake.entry().cause?.id).toBe('reconciles-failing');
  });

  test('in a program that works in rounds, and names no object', () => {
    const { fake, pod } = running([info('Started')]);
    for (let round = 0; round < 3; round++) {
      pod.log(error('Failed to sync records', 'the zone is frozen'));
      fake.wait(60);
    }
    expect(said(fake)).toBe('failing reconciles-failing=reconciles');
  });

  test('when each try takes so long that no object gets a second', () => {
    const { fake, pod } = running();
    for (const name of 'abcdef') {
      fake.wait(30);
      pod.log(reconcileFailed(name, 'Get "https://cloud.example/v1": context deadline exceeded'));
    }
    expect(said(fake.wait(25))).toBe('failing dependency-unreachable=cloud.example');
  });

  test('when it may list none of the kinds that it names', () => {
    const { fake, pod } = running([klog('I', '"Active resources" activeStoreNames="nodes,pods"')]);
    retry(fake, pod, [watchFailed('Node', forbidden('nodes'))]);
    expect(said(fake)).toBe('at-risk degraded=Node');
    retry(fake, pod, [watchFailed('Node', forbidden('nodes')), watchFailed('Pod', forbidden('pods'))]);
    expect(said(fake)).toBe('failing rbac-denied=nodes');
  });

  test('when nearly all of its loops have done nothing since an informer failed at start', () => {
    const { fake, pod } = running(
      [...'abcde'].map((loop) => klog('I', `"starting controller" controller="${loop}"`)),
    );
    retry(fake, pod, [watchFailed('Secret', forbidden('secrets'))], () => scrape(fake, pod, { a: [8, 0] }));
    expect(said(fake)).toBe('failing rbac-denied=secrets');
    scrape(fake.wait(1), pod, { a: [8, 0], b: [8, 0], c: [8, 0] });
    expect(said(fake)).toBe('at-risk degraded=Secret');
  });

  test('when most loops wait for a kind, and the one that has synced is idle', () => {
    const waits = [...'abc'].map((loop) => klog('I', `"Waiting for caches to sync" controller="${loop}"`));
    const { fake, pod } = running([...waits, klog('I', '"Caches are synced" controller="c"')]);
    retry(fake, pod, [watchFailed('Secret', forbidden('secrets'))], () => scrape(fake, pod, { c: [0, 0] }));
    expect(said(fake)).toBe('failing rbac-denied=secrets');
    scrape(fake.wait(1), pod, { c: [1, 0] });
    expect(said(fake)).toBe('at-risk degraded=Secret');
  });

  test('when an informer words its last failure differently', () => {
    const { fake, pod } = running([]);
    retry(fake, pod, [watchFailed('Cluster', forbidden('clusters'))]);
    pod.log(watchFailed('Cluster', `giving up: ${forbidden('clusters')}`));
    expect(said(fake)).toBe('failing rbac-denied=clusters');
  });

  test('until the retries stop', () => {
    const { fake, pod } = running();
    retry(fake, pod, each(denied));
    expect(said(fake.wait(30))).toMatch(/^failing/);
    expect(said(fake.wait(30))).toBe('healthy');
  });

  test('is not yet said in the first seconds, and nor is healthy', () => {
    const { fake, pod } = running();
    pod.log(...each(denied));
    expect(said(fake.wait(2))).toBe('starting');
    expect(said(fake.wait(20))).toBe('healthy');
  });
});

describe('a part is out', () => {
  test('one loop of two', () => {
    const { fake, pod } = running([...loopStarted(), ...loopStarted('Backup')]);
    retry(fake, pod, each(denied, 'backup'), (tries) =>
      scrape(fake, pod, { cluster: [tries, 0], backup: [0, 3 * tries] }),
    );
    expect(said(fake)).toBe('at-risk degraded=backup');
    expect(fake.entry().headline).toMatch(/^Loop backup gets nothing done\. Permission denied/);
  });

  test('some objects, for a reason of its own, while others succeed', () => {
    const { fake, pod } = running();
    retry(fake, pod, each(denied), (tries) => scrape(fake, pod, { cluster: [10 * tries, 3 * tries] }));
    expect(said(fake)).toBe('at-risk degraded=cluster');
  });

  test('when every object is refused as invalid in the same way, which may be its own doing', () => {
    const { fake, pod } = running();
    retry(fake, pod, each('Deployment.apps is invalid: spec.selector: field is immutable'));
    expect(said(fake)).toBe('at-risk degraded=cluster');
  });

  test('though one reconcile has succeeded since, as that of a deleted object does', () => {
    const { fake, pod } = running();
    scrape(fake.wait(3600), pod, { cluster: [500, 0] });
    retry(fake.wait(5), pod, each('the ledger is sealed'), (tries) =>
      scrape(fake, pod, { cluster: [tries > 4 ? 501 : 500, 3 * tries] }),
    );
    expect(said(fake)).toBe('at-risk degraded=cluster');
  });

  test('when it logs its errors, asks for a requeue, and counts each as a success', () => {
    const { fake, pod } = running();
    const lines = names.map((name) =>
      error('Reconciliation failed', 'the ledger is sealed', {
        controller: 'cluster',
        namespace: 'shop',
        name,
      }),
    );
    retry(fake, pod, lines, (tries) => scrape(fake, pod, { cluster: [3 * tries, 0] }));
    expect(said(fake)).toBe('at-risk degraded=cluster');
  });

  test('when one tenant’s objects fail in a controller that is otherwise quiet', () => {
    const { fake, pod } = running();
    scrape(fake.wait(3600), pod, { cluster: [500, 0] });
    retry(fake.wait(5), pod, each('the ledger is sealed'), (tries) =>
      scrape(fake, pod, { cluster: [500, 3 * tries] }),
    );
    expect(said(fake)).toBe('at-risk degraded=cluster');
  });

  test('when whyz joins late, and cannot tell whether the rest still works', () => {
    const { fake, pod } = running();
    retry(fake.wait(3600), pod, each(denied));
    scrape(fake, pod, { cluster: [5000, 18] });
    expect(said(fake)).toBe('at-risk degraded=cluster');
  });

  test('each kind that it cannot watch, with no CRD to install for a built-in one', () => {
    const { fake, pod } = running([klog('I', '"Active resources"')]);
    retry(
      fake,
      pod,
      ['MutatingAdmissionPolicy', 'Backup'].map((kind) => watchFailed(kind, notServed)),
    );
    expect(said(fake)).toBe('at-risk degraded=Backup degraded=MutatingAdmissionPolicy');
    const advice = fake.entry().warnings.map(({ nextSteps }) => nextSteps[0]?.text);
    expect(advice).toEqual([
      expect.stringContaining('Install the CRD'),
      expect.stringContaining('built-in API'),
    ]);
  });

  test('but its own kind is all of its job', () => {
    const { fake, pod } = running();
    retry(fake.wait(600), pod, [watchFailed('Cluster', forbidden('clusters'))]);
    expect(said(fake)).toBe('failing rbac-denied=clusters');
  });

  test('and so is a kind that all its workers wait for', () => {
    const { fake, pod } = running();
    retry(fake, pod, [watchFailed('PersistentVolumeClaim', forbidden('persistentvolumeclaims'))]);
    expect(said(fake)).toBe('at-risk degraded=PersistentVolumeClaim');
    pod.metrics({ depth: 9, longestRunningSeconds: 31, workCount: 0 }, { activeWorkers: 2 });
    expect(said(fake)).toBe('failing rbac-denied=persistentvolumeclaims');
  });

  test('a loop that it has switched off, which only a restart brings back', () => {
    const absent =
      'level=warn msg="resource \\"thanosrulers\\" (group: \\"monitoring.coreos.com/v1\\") not installed in the cluster"';
    const { fake } = running([
      absent,
      'level=info msg="successfully synced all caches" component=prometheus-controller',
    ]);
    expect(said(fake.wait(3600))).toBe('at-risk degraded=thanosrulers.monitoring.coreos.com');
    expect(fake.entry().warnings[0]?.nextSteps[1]?.command).toContain('rollout restart');
  });

  test('a kind that kopf waits for is all of its job, until that is served', () => {
    const { fake } = running([
      "[2026-03-14 03:00:00,000] kopf._core.reactor.o [WARNING ] Unresolved resources cannot be served (try creating their CRDs): Selector(group='a.example', version='v1', any_name='notices')",
    ]);
    expect(said(fake.wait(20))).toBe('failing crd-missing=notices.a.example');
    const answer = {
      type: 'object-count',
      source: 'notices.a.example',
      count: 0,
      unavailable: null,
      served: true,
    } as const;
    fake.observe({ ...answer, controller: fake.key });
    expect(said(fake)).toBe('healthy');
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
    const { fake, pod } = running();
    retry(fake, pod, [reconcileFailed('orders', cause)], (tries) =>
      scrape(fake, pod, { cluster: [2, tries] }),
    );
    expect(fake.entry()).toMatchObject({
      verdict: 'healthy',
      headline: expect.stringContaining('shop/orders'),
      repeatingErrors: [
        { loop: 'cluster', object: 'shop/orders', count: 6, error: expect.stringContaining(cause) },
      ],
    });
  });

  test('as do several, each for a reason of its own', () => {
    const { fake, pod } = running();
    const reasons = ['no such plan', 'the ledger is sealed', 'quota is used up'];
    retry(
      fake,
      pod,
      names.map((name, index) => reconcileFailed(name, reasons[index] ?? '')),
    );
    expect(said(fake)).toBe('healthy');
  });
});

test('conflicts, however many, are no failure', () => {
  const { fake, pod } = running();
  scrape(fake.wait(3600), pod, { cluster: [500, 0] });
  retry(
    fake.wait(5),
    pod,
    each('Operation cannot be fulfilled on clusters: the object has been modified'),
    (tries) => scrape(fake, pod, { cluster: [500, 30 * tries] }),
  );
  expect(fake.entry()).toMatchObject({ verdict: 'healthy', repeatingErrors: [] });
});

test('an error beside the work is said, and is a warning only when the log says little else', () => {
  const line = error('Cannot export traces', 'the collector is full');
  const busy = running();
  retry(busy.fake, busy.pod, [line, info('tick'), info('tick')]);
  expect(busy.fake.entry()).toMatchObject({
    verdict: 'healthy',
    headline: expect.stringContaining('the collector is full'),
  });
  const quiet = running();
  retry(quiet.fake, quiet.pod, [line]);
  expect(said(quiet.fake)).toBe('at-risk degraded=errors');
  scrape(quiet.fake, quiet.pod, { cluster: [0, 0] });
  expect(said(quiet.fake)).toBe('healthy');
});

describe('whyz/ignore', () => {
  const lacking = (ignore: Settings['ignore']) => {
    const { fake, pod } = running(loopStarted(), { ignore });
    retry(
      fake,
      pod,
      ['Backup', 'Ingress'].map((kind) => watchFailed(kind, notServed)),
    );
    return fake;
  };

  test('accepts one subject and leaves the others, whose step keeps what is accepted', () => {
    const fake = lacking([{ id: 'degraded', subject: 'backup' }]);
    expect(said(fake)).toBe('at-risk degraded=Ingress');
    expect(fake.entry().ignored).toMatchObject([{ id: 'degraded', subject: 'Backup' }]);
    expect(fake.entry().warnings[0]?.nextSteps.at(-1)?.command).toContain(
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
    const { fake, pod } = running(loopStarted(), { ignore: [{ id: 'panic', subject: null }] });
    pod.log(goPanic('boom')).exit(2);
    expect(fake.entry()).toMatchObject({
      verdict: 'healthy',
      cause: null,
      crashes: [],
      ignored: [{ id: 'panic' }],
    });
    pod.start().exit(137, 'OOMKilled');
    expect(fake.entry().cause?.id).toBe('oom-killed');
  });
});

describe('a sidecar', () => {
  function beside(lines: string[]) {
    const fake = new FakeCluster();
    const containers = ['manager', 'proxy'].map((name) =>
      containerFact({ name, ready: true, state: { kind: 'running', runId: name, startedAt: fake.now } }),
    );
    const pod = podFact('a', { containers, primaryContainer: 'manager' });
    fake.observe({ type: 'pod', controller: fake.key, pod });
    for (const [index, text] of lines.entries()) {
      const run = { podUid: pod.uid, container: 'proxy', id: 'proxy' };
      const logged = [{ number: index + 1, at: fake.wait(6).now, text }];
      fake.observe({
        type: 'log',
        controller: fake.key,
        run,
        lines: logged,
        afterGap: false,
        caughtUp: true,
      });
    }
    return fake;
  }

  test('does not prove that the controller has synced', () => {
    const fake = beside([
      klog('I', 'Waiting for caches to sync for certs'),
      klog('I', 'Caches are synced for certs'),
    ]);
    expect(fake.entry()).toMatchObject({ verdict: 'healthy', judgedByReadiness: true });
  });

  test('whose informer fails does not make the controller fail', () => {
    const fake = beside(Array.from({ length: 4 }, () => watchFailed('ConfigMap', forbidden('configmaps'))));
    expect(said(fake)).toBe('at-risk degraded=ConfigMap');
    expect(fake.entry().headline).toMatch(/^Sidecar proxy/);
  });
});
