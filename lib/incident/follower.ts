import type { ControllerKey } from '../observations/key';
import type { ClusterModel, Standing } from '../present/cluster-model';
import { deletion, ended, endedUnobserved, recovery } from './ending';
import { onsetOf, type Sight } from './onset';
import type { IncidentRecord } from './record';
import { awaitsLog, isBlind, isOutOfTrouble, isReconciling } from './signs';
import { hasCause, reopenMs, reopens, troubleOf, worstOf, type Trouble } from './trouble';

/** After an outage the model is out of date until the lists are in again. */
const relistMs = 5000;

/** Follows one controller from incident to incident. A record is replaced, and never changed. */
export class Follower {
  private sight: Sight | null = null;
  private blindAt = -Infinity;
  private steppedAt = -Infinity;
  private wasReconciling = true;
  /** The open incident was seen in this same stretch of sight. */
  private isConfirmed = false;
  private changed: IncidentRecord[] = [];

  constructor(
    private readonly key: ControllerKey,
    public record: IncidentRecord | null = null,
  ) {}

  /** Time has passed in which nobody looked. */
  loseSight(): void {
    this.sight = null;
    this.isConfirmed = false;
  }

  /** The records that opened, worsened, ended or reopened. */
  step(model: ClusterModel, now: number): IncidentRecord[] {
    this.changed = [];
    const standing = model.standing(this.key, now);
    if (!standing) this.miss(model);
    else if (isBlind(standing)) this.waitBlind(standing, now);
    else this.see(model, standing, now);
    this.steppedAt = now;
    return this.changed;
  }

  private get open(): IncidentRecord | null {
    return this.record?.to === null ? this.record : null;
  }

  private change(record: IncidentRecord): void {
    this.record = record;
    this.changed = [...this.changed.filter(({ from }) => from !== record.from), record];
  }

  private miss(model: ClusterModel): void {
    this.loseSight();
    if (this.open && model.status().connection === 'connected') this.change(endedUnobserved(this.open, null));
  }

  private waitBlind({ assessment }: Standing, now: number): void {
    const { gone } = assessment.controller;
    const { open } = this;
    // What is no longer watched may never be seen again.
    if (open && gone && (!gone.unwatched || now - gone.at > reopenMs))
      this.change(endedUnobserved(open, gone.unwatched ? null : 'deleted'));
    else if (open && this.isConfirmed) this.change(open);
    this.loseSight();
    this.blindAt = now;
  }

  private see(model: ClusterModel, standing: Standing, now: number): void {
    const { assessment } = standing;
    const { gone, workload } = assessment.controller;
    const at = Math.min(now, gone?.at ?? now);
    if (this.open && this.isConfirmed) this.extend(this.open, at);
    this.wasReconciling = isReconciling(assessment);

    const { open } = this;
    if (open && (gone || workload.uid !== open.site.workloadUid)) {
      const found = gone ? 'deleted' : 'deleted and created again';
      this.change(this.isConfirmed ? ended(open, at, deletion(open, !gone)) : endedUnobserved(open, found));
    }
    if (gone) return;

    const sight = (this.sight ??= { since: now, wasHealthy: false });
    if (awaitsLog(assessment, sight.since, now)) return;
    const trouble = troubleOf(standing);
    if (trouble) this.suffer(model, standing, trouble, sight, now);
    else if (isOutOfTrouble(standing)) this.recover(standing, sight, now);
  }

  private extend(open: IncidentRecord, at: number): void {
    const idleMs = this.wasReconciling ? 0 : Math.max(0, at - this.steppedAt);
    const lastSeenAt = Math.max(at, open.lastSeenAt);
    this.record = { ...open, lastSeenAt, notReconcilingMs: open.notReconcilingMs + idleMs };
  }

  private recover({ assessment }: Standing, sight: Sight, now: number): void {
    sight.wasHealthy = true;
    const { open } = this;
    if (!open) return;
    const found = assessment.controller.workload.desired === 0 ? 'scaled to 0' : 'healthy';
    this.change(
      this.isConfirmed ? ended(open, now, recovery(open, assessment)) : endedUnobserved(open, found),
    );
  }

  private suffer(model: ClusterModel, standing: Standing, trouble: Trouble, sight: Sight, now: number): void {
    const { finding, site, verdict, severity } = trouble;
    if (this.open && !this.isConfirmed) {
      if (now - this.blindAt < relistMs) return;
      if (!hasCause(this.open, finding.id))
        this.change(endedUnobserved(this.open, `${verdict.replace('-', ' ')} with another cause`));
    }
    const { record } = this;
    const goesOn = record && (record.to === null || reopens(record, finding.id, site, now)) ? record : null;
    const worst = !goesOn || severity > goesOn.severity ? worstOf(model, standing, trouble, now) : null;
    const seen = { to: null, ending: null, lastSeenAt: now, lastCauseId: finding.id };

    if (goesOn) {
      // The warning that lingers after a fix is not where it failed.
      const isAsBad = verdict === 'failing' || goesOn.verdict === 'at-risk';
      const failingUntil = isAsBad ? undefined : (goesOn.failingUntil ?? goesOn.to ?? now);
      this.record = { ...goesOn, ...seen, ...worst, failingUntil, ...(isAsBad && { site }) };
      if (worst || goesOn.to !== null || failingUntil !== goesOn.failingUntil) this.change(this.record);
    } else if (worst) {
      const { namespace, kind, name } = standing.assessment.controller.workload;
      const onset = onsetOf(standing.assessment, trouble, sight, now);
      const from = record ? Math.max(onset.from, record.to ?? 0, record.from + 1) : onset.from;
      const begun = { ...onset, from, openedAt: now, notReconcilingMs: 0, site };
      this.change({ key: this.key, namespace, kind, name, ...begun, ...seen, ...worst });
    }
    this.isConfirmed = true;
  }
}
