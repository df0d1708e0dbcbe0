import { describe, expect, it } from 'vitest';
import { parseMetrics } from './metrics';

const SCRAPE = `# TYPE workqueue_depth gauge
workqueue_depth{controller="widget",name="widget",priority="-100"} 40
workqueue_depth{controller="widget",name="widget",priority=""} 2
workqueue_adds_total{controller="widget",name="widget"} 1.5e+03 1741082400000
workqueue_work_duration_seconds_bucket{name="widget",le="+Inf"} 8
workqueue_work_duration_seconds_sum{name="widget"} 0.5
workqueue_work_duration_seconds_count{name="widget"} 8
workqueue_longest_running_processor_seconds{name="widget"} NaN
controller_runtime_reconcile_total{controller="widget",result="success"} 6
controller_runtime_reconcile_total{controller="widget",result="error"} 2
controller_runtime_active_workers{controller="widget"} 0
controller_runtime_max_concurrent_reconciles{controller="widget"} +Inf
leader_election_master_status{name="lock"} 1
process_resident_memory_bytes 4.2e+07
`;

describe('parseMetrics', () => {
  it('sums over priorities and results, and leaves what is absent null', () => {
    expect(parseMetrics(SCRAPE)).toEqual({
      queues: [
        {
          name: 'widget',
          loop: 'widget',
          depth: 42,
          capacity: null,
          adds: 1500,
          retries: null,
          workCount: 8,
          workSeconds: 0.5,
          longestRunningSeconds: null,
        },
      ],
      loops: [{ name: 'widget', activeWorkers: 0, maxWorkers: null, reconciles: 8, errors: null }],
      leader: true,
      residentBytes: 42e6,
    });
  });

  it('reads a standby', () => {
    expect(parseMetrics('leader_election_master_status{name="lock"} 0\r\n')).toEqual({
      queues: [],
      loops: [],
      leader: false,
      residentBytes: null,
    });
  });

  it('ties an unlabelled queue to the loop of its name', () => {
    const text =
      'workqueue_depth{name="a"} 1\nworkqueue_depth{name="b \\"}"} 1\ncontroller_runtime_active_workers{controller="a"} 1';
    expect(parseMetrics(text)?.queues).toMatchObject([
      { name: 'a', loop: 'a' },
      { name: 'b "}', loop: null },
    ]);
  });

  it('makes a queue of each label set of a gauge pair', () => {
    const text = 'len{shard="a"} 3\nlen{shard="b"} 4\ncap{shard="b"} 20\ncap{shard="a"} 10\nbacklog 7';
    const gauges = [
      { depth: 'len', capacity: 'cap' },
      { depth: 'backlog', capacity: null },
      { depth: 'absent', capacity: 'cap' },
    ];
    expect(parseMetrics(text, gauges)?.queues).toMatchObject([
      { name: 'len{shard=a}', depth: 3, capacity: 10 },
      { name: 'len{shard=b}', depth: 4, capacity: 20 },
      { name: 'backlog', depth: 7, capacity: null },
    ]);
  });

  it('bounds the number of queues', () => {
    const text = Array.from({ length: 1000 }, (_, n) => `workqueue_depth{name="q${n}"} 1`).join('\n');
    expect(parseMetrics(text)?.queues).toHaveLength(250);
  });

  it.each(['', 'ok', 'error 404', '<html></html>', '{"workqueue_depth":1}', 'workqueue_depth{name="cut'])(
    'refuses %j',
    (text) => {
      expect(parseMetrics(text)).toBeNull();
    },
  );
});
