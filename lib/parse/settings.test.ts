import { describe, expect, it } from 'vitest';
import { parseSettings } from './settings';

describe('parseSettings', () => {
  it.each([
    ['watch', 'false', { watch: false }],
    ['readyz', ':8081', { readyz: { scheme: 'http', port: 8081, path: '/readyz' } }],
    ['readyz', ':8081/health/ready', { readyz: { scheme: 'http', port: 8081, path: '/health/ready' } }],
    ['metrics', 'https://:8443', { metrics: { scheme: 'https', port: 8443, path: '/metrics' } }],
    ['pprof', '8082', { pprof: { scheme: 'http', port: 8082, path: '/debug/pprof' } }],
    [
      'queue-limit',
      '100, nodes=500',
      {
        queueLimits: [
          { queue: null, limit: 100 },
          { queue: 'nodes', limit: 500 },
        ],
      },
    ],
    [
      'queue-gauges',
      'len/cap,backlog',
      {
        queueGauges: [
          { depth: 'len', capacity: 'cap' },
          { depth: 'backlog', capacity: null },
        ],
      },
    ],
    ['sync-timeout', '5m', { syncTimeoutMs: 300_000 }],
    ['first-work', 'Synced', { firstWork: 'Synced' }],
  ])('reads whyz/%s: %s', (name, value, settings) => {
    expect(parseSettings({ [`whyz/${name}`]: value })).toEqual({ settings, errors: [] });
  });

  it.each([
    ['watch', 'yes'],
    ['readyz', 'example.com:8081/readyz'],
    ['readyz', 'http://example.com:8081'],
    ['readyz', ':8081@example.com'],
    ['readyz', ':8081//example.com'],
    ['readyz', ':8081/../../secrets'],
    ['readyz', ':8081/%2e%2e/secrets'],
    ['metrics', ':70000'],
    ['queue-limit', '0'],
    ['queue-limit', 'pods=many'],
    ['queue-gauges', 'a/b/c'],
    ['sync-timeout', '5'],
    ['first-work', ''],
    ['ignore', 'degarded'],
    ['ignore', 'degraded='],
    ['redyz', ':8081'],
  ])('refuses whyz/%s: %s', (name, value) => {
    expect(parseSettings({ [`whyz/${name}`]: value })).toEqual({
      settings: {},
      errors: [expect.stringContaining(`whyz/${name} is "${value}"`)],
    });
  });

  it('keeps the good settings beside a bad one, and shows a right example', () => {
    expect(parseSettings({ 'whyz/watch': 'true', 'whyz/sync-timeout': 'soon', 'other/key': 'x' })).toEqual({
      settings: { watch: true },
      errors: ['whyz/sync-timeout is "soon"; expected a duration above zero, such as "5m".'],
    });
  });

  it('accepts no annotations', () => {
    expect(parseSettings(undefined)).toEqual({ settings: {}, errors: [] });
  });
});
