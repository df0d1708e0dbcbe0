import { hasOwnAccount } from '../../lib/kube/judgement';
import type { WorkloadSummary } from '../../lib/kube/workload';
import { pause } from '../system/deadline';
import type { Context } from '../collect/context';
import { frameworkInLog } from '../examine/logs/framework-signs';

/** Longer than the kubelet's longest back-off, so that a crash loop does not come and go. */
const AFTER_TROUBLE_MS = 600_000;
/** A process takes a moment to say what it is. */
const FIRST_LINES_MS = 15_000;
const MOST_LOGS = 200;

interface Candidate {
  /** Undefined until its log has been looked at. */
  framework?: string | null;
  /** When it was last seen to lack pods. Infinity while it does. */
  troubledUntil: number;
}

/** Finds controllers by how they behave, for a user who may not read what they were granted. */
export class HiddenGrants {
  private readonly candidates = new Map<string, Candidate>();
  private logsRead = 0;

  constructor(
    private readonly context: Context,
    private readonly rejudge: (uid: string) => void,
    private readonly signal: AbortSignal,
  ) {}

  reasonsToWatch(workload: WorkloadSummary): string[] | null {
    const { uid, ready, desired, updated } = workload.fact;
    const candidate = this.candidates.get(uid) ?? { troubledUntil: 0 };
    const wasInTrouble = candidate.troubledUntil === Infinity;
    if (ready < desired || updated < desired) candidate.troubledUntil = Infinity;
    else if (wasInTrouble) void this.letGoLater(uid, candidate);
    const mayLook = candidate.framework === undefined && hasOwnAccount(workload) && this.logsRead < MOST_LOGS;
    if (mayLook && ready > 0) void this.lookAtLog(workload, candidate, wasInTrouble ? FIRST_LINES_MS : 0);
    if (candidate.troubledUntil > 0 || candidate.framework !== undefined) this.candidates.set(uid, candidate);

    if (candidate.framework) return [`Its log is that of ${candidate.framework}.`];
    return Date.now() < candidate.troubledUntil
      ? [
          'It has lacked ready pods, and whyz may not read the roles that would tell whether it is a controller.',
        ]
      : null;
  }

  /** By its log alone. */
  reasonsInLog(workload: WorkloadSummary): string[] | null {
    const reasons = this.reasonsToWatch(workload);
    return this.candidates.get(workload.fact.uid)?.framework ? reasons : null;
  }

  forget(uid: string): void {
    this.candidates.delete(uid);
  }

  private async letGoLater(uid: string, candidate: Candidate): Promise<void> {
    candidate.troubledUntil = Date.now() + AFTER_TROUBLE_MS;
    await pause(AFTER_TROUBLE_MS + 1000, this.signal);
    if (!this.signal.aborted) this.rejudge(uid);
  }

  private async lookAtLog(workload: WorkloadSummary, candidate: Candidate, delayMs: number): Promise<void> {
    const { context, signal } = this;
    candidate.framework = null;
    this.logsRead++;
    if (delayMs > 0) await pause(delayMs, signal);
    const release = context.initialList.expect('look', signal, workload.fact.namespace);
    // Whoever may not read logs either is told so by the controllers that are listed.
    candidate.framework = await context.logBudget
      .run('steady', signal, () => frameworkInLog(context, workload, signal))
      .catch(() => null);
    if (candidate.framework && !signal.aborted) this.rejudge(workload.fact.uid);
    release();
  }
}
