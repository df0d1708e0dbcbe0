import type { Grants } from './grants';
import { DECISIVE, STRONG, WEAK, type Clue } from './traits';
import type { WorkloadSummary } from './workload';

export interface ControllerSigns {
  /** Null when the workload has no service account. */
  grants: Grants | null;
  /** The name of a Lease that one of its pods was seen to hold. */
  heldLease: string | null;
  /** Some roles or bindings cannot be read, so `grants` may lack any. */
  grantsHidden: boolean;
}

/** Ordinary applications watch these to reload their configuration. */
const CONFIGURATION = new Set(['configmaps', 'secrets']);
const RESOURCES_NAMED = 3;

/** Why the workload is a controller, strongest reason first; null when it does not look like one. */
export function judgeWorkload(
  workload: WorkloadSummary,
  { grants, heldLease, grantsHidden }: ControllerSigns,
): string[] | null {
  const clues = [
    ...(grants ? grantClues(grants, workload.serviceAccount === 'default') : []),
    ...(heldLease === null ? [] : [{ weight: DECISIVE, text: `It holds the Lease ${heldLease}.` }]),
    ...(grantsHidden && grants && hasOwnAccount(workload)
      ? [{ weight: STRONG, text: 'It has a service account of its own.' }]
      : []),
    ...workload.clues,
  ];
  if (clues.reduce((sum, { weight }) => sum + weight, 0) < DECISIVE) return null;
  return clues.sort((a, b) => b.weight - a.weight).map(({ text }) => text);
}

export function hasOwnAccount({ serviceAccount }: WorkloadSummary): boolean {
  return serviceAccount !== 'default';
}

function grantClues({ watches, updatesLeases, broad }: Grants, sharedAccount: boolean): Clue[] {
  const kinds = watches.filter((resource) => !CONFIGURATION.has(resource));
  const mayWatch = (resources: string[]): string => `Its service account may watch ${listed(resources)}.`;
  const telling = [
    ...(kinds.length > 0 ? [mayWatch(kinds)] : []),
    ...(updatesLeases ? ['Its service account may update Leases.'] : []),
  ];
  // Every pod in the namespace has the default account's grants, whoever they were meant for.
  if (!sharedAccount && telling.length > 0) return telling.map((text) => ({ weight: DECISIVE, text }));
  if (telling[0] !== undefined) return [{ weight: WEAK, text: telling[0] }];
  if (broad) return [{ weight: WEAK, text: 'Its service account may watch most kinds.' }];
  return watches.length > 0 ? [{ weight: WEAK, text: mayWatch(watches) }] : [];
}

function listed(resources: string[]): string {
  const named = resources.slice(0, RESOURCES_NAMED).join(', ');
  const others = resources.length - RESOURCES_NAMED;
  return others > 0 ? `${named} and ${others} more` : named;
}
