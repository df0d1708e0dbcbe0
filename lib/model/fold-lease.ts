import type { LeaseFact } from '../observations/facts';
import type { ControllerState } from './state';

const changesKept = 20;

export function foldLease(controller: ControllerState, lease: LeaseFact, at: number): void {
  const name = `${lease.namespace}/${lease.name}`;
  controller.leases.set(name, lease);
  if (!lease.holder) return;
  // A release empties the holder, so the lease that was last held is remembered apart.
  const before = controller.lastHeld.get(name);
  controller.lastHeld.set(name, lease);
  if (!before?.holder || before.holder === lease.holder) return;
  const acquiredAt = lease.acquiredAt ?? at;
  const change = {
    from: before.holder,
    to: lease.holder,
    lastRenewedAt: before.renewedAt ?? acquiredAt,
    acquiredAt,
  };
  controller.leaderChanges = [...controller.leaderChanges, change].slice(-changesKept);
}
