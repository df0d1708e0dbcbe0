import { expect, test } from 'vitest';
import { samplesQuery, scrapesOf } from './prometheus-query';

const pod = { namespace: 'db', name: 'op-0', ip: '10.0.0.5' };
const series = (labels: object, ...values: [number, string][]) => ({
  metric: {
    __name__: 'workqueue_depth',
    namespace: 'db',
    pod: 'op-0',
    instance: '10.0.0.5:8080',
    job: 'a',
    ...labels,
  },
  values,
});

test('names stay text', () => {
  expect(samplesQuery('a|b', [pod, { ...pod, name: 'x.*"}or{y="' }], 1500)).toBe(
    String.raw`{__name__=~"a|b",namespace=~"db",pod=~"op-0|x\\.\\*\"\\}or\\{y=\""}[2s]`,
  );
});

test("a pod's scrapes leave out a second job, its namesakes and its earlier run", () => {
  const result = [
    series({ name: 'q' }, [1, '99'], [10, '4'], [20, 'NaN']),
    series({ name: 'q', job: 'b' }, [11, '4']),
    series({ name: 'other', namespace: 'web' }, [10, '7']),
    ...['x', 'y'].map((name) => series({ name, instance: '10.9.9.9:8080' }, [10, '7'])),
  ];
  const sample = (value: number | null) => ({
    name: 'workqueue_depth',
    labels: new Map([['name', 'q']]),
    value,
  });
  expect(scrapesOf(pod, result, 5000, Infinity)).toEqual([
    { at: 10_000, samples: [sample(4)] },
    { at: 20_000, samples: [sample(null)] },
  ]);
});

test('copies are not summed, and a live target wins over a dead one or a sidecar', () => {
  const result = [
    series({ name: 'q', receive_replica: '0' }, [100, '1']),
    series({ name: 'q', receive_replica: '1', node: 'n', app_tier: 'x' }, [100, '1'], [200, '60']),
    ...['x', 'y'].map((name) => series({ name, container: 'agent' }, [200, '7'])),
  ];
  const scrapes = scrapesOf({ ...pod, labels: ['app.tier'], sidecars: ['agent'] }, result, 0, Infinity);
  expect(scrapes.at(-1)).toEqual({
    at: 200_000,
    samples: [{ name: 'workqueue_depth', labels: new Map([['name', 'q']]), value: 60 }],
  });
  expect(
    scrapesOf(
      pod,
      ['a', 'b'].map((cluster) => series({ cluster, instance: 'host' }, [1, '1'])),
      0,
      Infinity,
    ),
  ).toEqual([]);
});
