import type { LogRecord } from '../parse/log/record';
import type { Framework, Milestone } from './read/framework';
import { means, syncTimedOut, workersStarted } from './read/wording';

/** The name that its waits use. */
function loopOf({ fields }: LogRecord): string | null {
  return fields.component?.replace(/-controller$|operator$/, '') ?? null;
}

// It names the informer that it waits for only after a minute. Its reconcile errors name no loop, so whyz
// finds that in its metrics. It looks for its CRDs only at start.
export const prometheusOperator: Framework = {
  name: 'prometheus-operator',
  signature: /Starting Prometheus Operator|successfully synced all caches/,
  metricsPort: 8080,
  syncTimeoutMs: 600_000,
  milestones: [
    {
      pattern: /^starting (?:in)?secure server$/,
      read: ({ fields }) => ({ kind: 'server-started', server: 'metrics', address: fields.address ?? null }),
    },
    {
      pattern: /^cache sync not yet completed$/,
      read: (record) =>
        record.fields.informer
          ? { kind: 'source-started', loop: loopOf(record), source: record.fields.informer }
          : null,
    },
    { pattern: /^successfully synced all caches$/, read: (record) => workersStarted(loopOf(record)) },
    { pattern: /^failed to sync cache$/, read: (record) => syncTimedOut(loopOf(record)) },
    {
      pattern:
        /^(missing permission on )?resource "([a-z\d]{1,63})" \(group: "([\w.-]{0,253})\/?\w{0,20}"\)(?: not installed|$)/,
      read: (_, [, denied, resource = '', group]): Milestone | null =>
        // It tries others only to add checks.
        group === 'monitoring.coreos.com'
          ? { kind: 'source-skipped', source: `${resource}.${group}`, why: denied ? 'denied' : 'not-served' }
          : null,
    },
  ],
  reconciles: means({ failed: true }, /^(?:Unhandled Error: )?status "[^"]{1,320}" failed/),
  origin: ({ message, error }) => ({ object: /^status "([^"]{1,320})" failed/.exec(error ?? message)?.[1] }),
  metrics: [
    { metric: /^prometheus_operator_ready$/, by: ['controller'], loop: ['synced'] },
    { metric: /^prometheus_operator_reconcile_operations_total$/, by: ['controller'], loop: ['reconciles'] },
    { metric: /^prometheus_operator_reconcile_errors_total$/, by: ['controller'], loop: ['errors'] },
  ],
  phrases: { exits: /^no controller can be started/ },
};
