import { describe, expect, it } from 'vitest';
import { isApplicationFrame } from '../frameworks/read/frames';
import { parseGoroutines, shortFunction } from './go-stack';

describe('parseGoroutines', () => {
  it('reads a dump, past a log line that interrupts it', () => {
    const [blocked, main] = parseGoroutines([
      'goroutine 7 gp=0xc0001 m=nil [chan send, 3 minutes, locked to thread]:',
      'example.com/app.(*Queue[...]).Add(0xc0002, {0x1, 0x2?})',
      'still waiting (again)',
      '\t/src/queue.go:41 +0x6b fp=0xc0 sp=0xc1 pc=0x4',
      'created by example.com/app.Run in goroutine 1',
      '\t/src/run.go:9 +0x1d',
      '',
      'goroutine 1 [select (no cases)]:',
      'main.main(...)',
    ]);
    expect(blocked).toEqual({
      index: 0,
      id: 7,
      count: 1,
      state: 'chan send',
      waitMinutes: 3,
      frames: [{ function: 'example.com/app.(*Queue[...]).Add', file: '/src/queue.go', line: 41, index: 1 }],
      createdBy: { function: 'example.com/app.Run', file: '/src/run.go', line: 9, index: 4 },
    });
    expect(main).toMatchObject({
      state: 'select (no cases)',
      waitMinutes: null,
      frames: [{ function: 'main.main', file: null }],
    });
  });

  it('reads a counted profile', () => {
    const lines = [
      'goroutine profile: total 12',
      '12 @ 0x43 0x44',
      '# labels: {"a":"b"}',
      '#\t0x43\tmain.feed+0x2a\t\t/src/main.go:30',
    ];
    expect(parseGoroutines(lines)).toEqual([
      {
        index: 1,
        id: null,
        count: 12,
        state: null,
        waitMinutes: null,
        frames: [{ function: 'main.feed', file: '/src/main.go', line: 30, index: 3 }],
        createdBy: null,
      },
    ]);
  });

  it('finds none in prose', () => {
    expect(parseGoroutines(['goroutine 5 leaked', '3 @ noon', 'main.main()'])).toEqual([]);
  });
});

it.each([
  ['main.main', true],
  ['operator/internal/queue.Add', true],
  ['go.example.com/app.Run', true],
  ['k8s.io/kubernetes/pkg/controller.Run', true],
  ['panic', false],
  ['runtime.gopark', false],
  ['sync.(*Mutex).Lock', false],
  ['net/http.(*conn).serve', false],
  ['k8s.io/client-go/tools/cache.(*Reflector).Run', false],
  ['example.com/app/vendor/k8s.io/klog.Fatal', false],
  ['sigs.k8s.io/controller-runtime/pkg/manager.New', false],
  ['go.uber.org/zap.(*Logger).Panic', false],
])('says whether %s is application code', (name, expected) => {
  expect(isApplicationFrame({ function: name })).toBe(expected);
});

it.each([
  ['example.com/app/queue.(*Feeder[...]).Add', 'queue.(*Feeder).Add'],
  ['gopkg.in/yaml%2ev3.Unmarshal', 'yaml.v3.Unmarshal'],
  ['main.main.func1', 'main.main.func1'],
])('shortens %s', (name, expected) => {
  expect(shortFunction(name)).toBe(expected);
});
