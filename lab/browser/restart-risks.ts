import type { ControllerEntry, Unchecked } from '../../lib/view/entry';
import type { CauseId, PlacedFinding } from '../../lib/view/finding';

const unplaced = { pod: null, container: null, attempt: null, attempts: 0, pods: 0 };

export const kindGone: PlacedFinding<CauseId> = {
  ...unplaced,
  id: 'crd-missing',
  summary: 'It watches BackupPolicy.db.example.com/v1beta1, which the cluster no longer serves.',
  subject: 'BackupPolicy',
  confidence: 'certain',
  evidence: [{ source: 'cluster', text: 'db.example.com/v1beta1 has no resource backuppolicies' }],
  nextSteps: [
    {
      text: 'Install the CRD again, then see that it is served:',
      command: 'kubectl get customresourcedefinition backuppolicies.db.example.com',
    },
  ],
};

export const outgrown: PlacedFinding<CauseId> = {
  ...unplaced,
  id: 'cache-sync-timeout',
  summary: 'Its caches would need about 3m to sync, and the timeout is 2m.',
  subject: 'ConfigMap',
  confidence: 'likely',
  evidence: [{ source: 'inferred', text: 'The last start took 1m for 3,000 objects; there are now 9,000' }],
  nextSteps: [{ text: 'Raise the cache sync timeout.' }],
};

export const secretUnread: Unchecked = {
  id: 'config-missing',
  why: 'whyz may not ask whether the Secret webhook-cert exists.',
  remedy: { text: 'Check with your own credentials:', command: 'whyz check deploy/db-operator -n db' },
};

export function withRisks(entry: ControllerEntry): void {
  entry.risks = [kindGone, outgrown];
  entry.unchecked = [secretUnread];
}
