import type { Attempt } from '../../attempt/attempt';

/** Its sync waited on an error that has been put right, so its length says nothing about the next start. */
export function syncWasRepaired({ sync }: Attempt): boolean {
  return (
    sync.state === 'synced' &&
    sync.informers.some((informer) => informer.state === 'synced' && informer.failingSince !== null)
  );
}
