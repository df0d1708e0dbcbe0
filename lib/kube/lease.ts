import type { V1Lease } from '@kubernetes/client-node';
import type { LeaseFact } from '../observations/facts';
import { millisecondsOf, textOf, timeOf, type Raw } from './raw';

export function leaseFact({ metadata, spec }: Raw<V1Lease>): LeaseFact {
  return {
    namespace: metadata?.namespace ?? '',
    name: metadata?.name ?? '',
    holder: textOf(spec?.holderIdentity),
    acquiredAt: timeOf(spec?.acquireTime),
    renewedAt: timeOf(spec?.renewTime),
    durationMs: millisecondsOf(spec?.leaseDurationSeconds),
  };
}

/** Reads `NAMESPACE/NAME` from a log. A pod wrote it, so anything but two valid names is refused. */
export function parseLeaseName(
  text: string,
  ownNamespace: string,
): { namespace: string; name: string } | null {
  const match = /^(?:([a-z0-9][a-z0-9-]{0,62})\/)?([a-z0-9][a-z0-9.-]{0,252})$/.exec(text);
  return match?.[2] === undefined ? null : { namespace: match[1] ?? ownNamespace, name: match[2] };
}
