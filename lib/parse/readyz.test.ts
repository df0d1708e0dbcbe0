import { describe, expect, it } from 'vitest';
import { parseCheckReason, parsePendingInformers, parseReadyz } from './readyz';

describe('parseReadyz', () => {
  it('lists the checks', () => {
    const body =
      '[+]ping ok\r\n[+]etcd excluded: ok\n[-]cache sync failed: reason withheld\n[-]db failed: no route\nhealthz check failed\n';
    expect(parseReadyz('/readyz', 500, body)).toEqual({
      path: '/readyz',
      status: 500,
      ok: false,
      body: null,
      checks: [
        { name: 'ping', ok: true, reason: null },
        { name: 'etcd', ok: true, reason: null },
        { name: 'cache sync', ok: false, reason: null },
        { name: 'db', ok: false, reason: 'no route' },
      ],
    });
  });

  it('keeps the start of a failing answer without checks, and nothing of a passing one', () => {
    expect(parseReadyz('/', 503, 'x'.repeat(5000)).body).toHaveLength(300);
    expect(parseReadyz('/', 200, 'ok')).toMatchObject({ ok: true, checks: [], body: null });
  });

  it('keeps the failing check among too many', () => {
    const passing = Array.from({ length: 500 }, (_, n) => `[+]check-${n} ok\n`).join('');
    const { checks } = parseReadyz('/', 500, `${passing}[-]db failed: reason withheld`);
    expect(checks).toHaveLength(100);
    expect(checks[0]?.name).toBe('db');
  });
});

it.each([
  [500, 'internal server error: no route\n', 'no route'],
  [503, 'warming up', 'warming up'],
  [500, '[-]db failed: reason withheld\nhealthz check failed', null],
  [500, '', null],
  [404, '404 page not found', null],
  [200, 'ok', null],
])('reads the reason in %i %j', (status, body, expected) => {
  expect(parseCheckReason(status, body)).toBe(expected);
});

it.each([
  ['2 informers not started yet: [*v1.Secret *v1.Pod]', ['Pod', 'Secret']],
  ['2 informers not started yet: [a.io/v1, Kind=Widget *v1.Pod]', ['Pod', 'Widget']],
  ['2 informers not started yet: [*v1.Pod *v1.Sec…', ['Pod']],
  ['cannot reach [db cache]', []],
])('reads the pending informers in %s', (reason, expected) => {
  expect(parsePendingInformers(reason)).toEqual(expected);
});
