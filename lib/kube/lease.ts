import type { V1Lease } from '@kubernetes/client-node';
import type { LeaseFact } from '../observations/facts';
import { clockOffsetOf, unskewed } from './clock';
import { millisecondsOf, textOf, timeOf, type Raw } from './raw';

/** Its times are on the API server's clock, however far off its holder's is. */
export function leaseFact({ metadata, spec }: Raw<V1Lease>): LeaseFact {
  const offsetMs = clockOffsetOf(metadata, ['f:spec', 'f:renewTime'], timeOf(spec?.renewTime));
  return {
    namespace: metadata?.namespace ?? '',
    name: metadata?.name ?? '',
    holder: textOf(spec?.holderIdentity),
    acquiredAt: unskewed(timeOf(spec?.acquireTime), offsetMs),
    renewedAt: unskewed(timeOf(spec?.renewTime), offsetMs),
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
