/** Log lines in the wordings of controller-runtime and client-go, as zap's JSON. */

export function info(msg: string, fields: object = {}): string {
  return JSON.stringify({ level: 'info', msg, ...fields });
}

export function error(msg: string, cause: string, fields: object = {}): string {
  return JSON.stringify({ level: 'error', msg, ...fields, error: cause });
}

export const electionStarted = info('Attempting to acquire leader lease...', { lock: 'db/db-lock' });
export const leaseAcquired = info('Successfully acquired lease', { lock: 'db/db-lock' });

export const managerStopping = info('Stopping and waiting for leader election runnables');

export function sourceStarted(kind: string, controller: string = 'cluster'): string {
  return info('Starting EventSource', { controller, source: `kind source: *v1.${kind}` });
}

export function workersStarted(controller: string = 'cluster'): string {
  return info('Starting workers', { controller, 'worker count': 2 });
}

export function watchFailed(kind: string, cause: string): string {
  return error('Failed to watch', `failed to list *v1.${kind}: ${cause}`, { type: `*v1.${kind}` });
}

export function forbidden(
  resource: string,
  verb: string = 'list',
  scope: string = 'at the cluster scope',
): string {
  const [name, ...group] = resource.split('.');
  return `${resource} is forbidden: User "system:serviceaccount:db:db-operator" cannot ${verb} resource "${name}" in API group "${group.join('.')}" ${scope}`;
}

export function syncTimedOut(kind: string, controller: string = 'cluster', cause?: string): string {
  const source = `kind source: *v1.${kind}`;
  const why = cause ?? `timed out waiting for cache to be synced for ${source}`;
  return error(
    'Could not wait for Cache to sync',
    `failed to wait for ${controller} caches to sync ${source}: ${why}`,
    { controller, source },
  );
}

export function goPanic(message: string, place: string = 'apply'): string {
  return [
    `panic: ${message}`,
    '',
    'goroutine 41 [running]:',
    'encoding/binary.bigEndian.Uint32(...)',
    '\t/usr/local/go/src/encoding/binary/binary.go:185',
    `example.com/db/pool.(*Pool).${place}(0xc0001a2000)`,
    '\t/src/pool/pool.go:57 +0x1c',
    'created by example.com/db/events.(*Queue).Run in goroutine 1',
    '\t/src/events/queue.go:31 +0x85',
  ].join('\n');
}

/** A dump as pprof or SIGQUIT gives it, with the main goroutine in this state inside application code. */
export function goroutineDump(state: string): string[] {
  return [
    `goroutine 1 [${state}, 2 minutes]:`,
    'example.com/db/watcher.(*Watcher).Enqueue(0xc0001a2000)',
    '\t/src/watcher/watcher.go:88 +0x1c',
    'main.main()',
    '\t/src/main.go:40 +0x85',
    '',
    'goroutine 7 [chan send]:',
    'example.com/db/audit.leak()',
    '\t/src/audit/audit.go:12 +0x1c',
  ];
}
