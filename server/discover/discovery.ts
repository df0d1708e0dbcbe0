import { withConfig } from '../../lib/kube/configured';
import { judgeWorkload } from '../../lib/kube/judgement';
import type { WorkloadSummary } from '../../lib/kube/workload';
import { pause } from '../system/deadline';
import type { Context } from '../collect/context';
import { HiddenGrants } from './hidden-grants';
import type { WatchedControllers } from './watched-controllers';
import { AccessWatch, type ServiceAccountRef } from '../watch/access';
import { scopesOf, watchWorkloads, type Selection } from '../watch/workloads';
import { controllerKey, type ControllerKey } from '../../lib/observations/key';

/** Roles and bindings change in bursts. */
const REJUDGE_DELAY_MS = 25;

const JUDGED_EARLIER = 'It had the permissions or marks of a controller earlier.';

/** Most workloads are never looked at again, and as text a summary takes less than half the memory. */
interface Packed extends ServiceAccountRef {
  kind: string;
  name: string;
  summaryJson: string;
}

/** Judges every workload, and watches those that are controllers. */
export class Discovery {
  private readonly workloads = new Map<string, Packed>();
  /** A controller that loses its permissions is about to fail, which is no time to drop it. */
  private readonly onceJudged = new Set<string>();
  private readonly hiddenGrants: HiddenGrants;
  private access: AccessWatch | null = null;
  private rejudging = false;

  constructor(
    private readonly context: Context,
    private readonly selection: Selection,
    private readonly watchedControllers: WatchedControllers,
    private readonly signal: AbortSignal,
  ) {
    const rejudge = (uid: string): void => {
      const packed = this.workloads.get(uid);
      if (packed) this.judge(JSON.parse(packed.summaryJson) as WorkloadSummary);
    };
    this.hiddenGrants = new HiddenGrants(context, rejudge, signal);
  }

  get workloadsSeen(): number {
    return this.workloads.size;
  }

  /** Whether it is a controller or not. */
  has(key: ControllerKey): boolean {
    for (const workload of this.workloads.values()) if (controllerKey(workload) === key) return true;
    return false;
  }

  start(): void {
    const { context, selection, signal } = this;
    const upsert = (found: WorkloadSummary): void => {
      const workload = withConfig(found, selection.config ?? []);
      const { fact, serviceAccount } = workload;
      this.workloads.set(fact.uid, {
        namespace: fact.namespace,
        kind: fact.kind,
        name: fact.name,
        serviceAccount,
        summaryJson: JSON.stringify(workload),
      });
      this.judge(workload);
    };
    const remove = (uid: string, why: 'deleted' | 'unwatched'): void => {
      this.workloads.delete(uid);
      this.onceJudged.delete(uid);
      this.hiddenGrants.forget(uid);
      this.watchedControllers.drop(uid, why);
    };
    watchWorkloads(context, selection, { upsert, remove }, signal);
    if (selection.only) return;
    this.access = new AccessWatch(context, scopesOf(selection), () => void this.rejudgeSoon(), signal);
  }

  private async rejudgeSoon(): Promise<void> {
    if (this.rejudging) return;
    this.rejudging = true;
    const release = this.context.initialList.expect('list', this.signal);
    await pause(REJUDGE_DELAY_MS, this.signal);
    this.rejudging = false;
    if (this.signal.aborted) return;
    const isAffected = this.access?.takeChanges();
    for (const packed of this.workloads.values()) {
      if (isAffected?.(packed)) this.judge(JSON.parse(packed.summaryJson) as WorkloadSummary);
    }
    release();
  }

  private judge(workload: WorkloadSummary): void {
    const reasons = this.reasonsToWatch(workload);
    if (reasons === null) this.watchedControllers.drop(workload.fact.uid, 'unwatched');
    else this.watchedControllers.take(workload, reasons);
  }

  private reasonsToWatch(workload: WorkloadSummary): string[] | null {
    if (this.selection.only) return ['It was asked for by name.'];
    if (workload.watch === true) return ['It is annotated whyz/watch=true.'];
    const watch = workload.watch ?? workload.fact.settings.watch;
    if (watch === true) return ['The --config file gives it whyz/watch=true.'];
    if (watch === false) return null;
    const evidence = this.access?.evidenceFor(workload);
    const reasons = evidence && judgeWorkload(workload, evidence);
    if (reasons) {
      this.onceJudged.add(workload.fact.uid);
      return reasons;
    }
    if (this.onceJudged.has(workload.fact.uid)) return [JUDGED_EARLIER];
    if (this.selection.all) return ['Every workload is shown because of --all.'];
    const { watches = [], broad = false } = evidence?.grants ?? {};
    const mayHaveLostRoles = this.selection.withoutRoles && watches.length === 0 && !broad;
    if (evidence?.grantsHidden) return this.hiddenGrants.reasonsToWatch(workload);
    return mayHaveLostRoles ? this.hiddenGrants.reasonsInLog(workload) : null;
  }
}
