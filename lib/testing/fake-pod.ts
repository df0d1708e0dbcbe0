import type { ContainerFact, EventFact, PodFact, RunRef } from '../observations/facts';
import type { Undated } from '../observations/observation';
import type { LoopReading, QueueReading } from '../observations/readings';
import { containerFact, podFact } from './facts';

/** A pod of one container, whose status changes as the kubelet would change it. */
export class FakePod {
  private container: ContainerFact;
  private fact: PodFact;
  private runs: number;
  private lineCount = 0;
  private readonly events = new Map<string, EventFact>();

  constructor(
    private readonly fake: { key: string; now: number; observe(observation: Undated): unknown },
    /** The pod's name, unless `pod` gives one that an earlier pod had too. */
    private readonly label: string,
    container: Partial<ContainerFact>,
    pod: Partial<PodFact>,
  ) {
    this.container = containerFact(container);
    this.fact = podFact(label, { createdAt: fake.now, ...pod });
    this.runs = this.container.restartCount;
    this.change({});
  }

  get run(): RunRef {
    return { podUid: this.fact.uid, container: this.container.name, id: `${this.label}#${this.runs}` };
  }

  change(container: Partial<ContainerFact>, pod: Partial<PodFact> = {}): this {
    const flipped = container.ready !== undefined && container.ready !== this.container.ready;
    this.container = { ...this.container, ...container };
    const status = this.container.ready ? 'True' : 'False';
    const ready = { type: 'Ready', status, reason: null, message: null, changedAt: this.fake.now } as const;
    const conditions = flipped || this.fact.conditions.length === 0 ? [ready] : this.fact.conditions;
    this.fact = { ...this.fact, conditions, ...pod, containers: [this.container] };
    this.fake.observe({ type: 'pod', controller: this.fake.key, pod: this.fact });
    return this;
  }

  start(): this {
    const restartCount = this.runs++;
    this.lineCount = 0;
    return this.change({
      restartCount,
      state: { kind: 'running', runId: this.run.id, startedAt: this.fake.now },
    }).log();
  }

  ready(): this {
    return this.change({ ready: true });
  }

  /** Ends the run and enters back-off, without the log having been read to its end. */
  die(exitCode: number, reason: string = 'Error'): this {
    const { state } = this.container;
    const startedAt = state.kind === 'waiting' ? null : state.startedAt;
    const message = `back-off 40s restarting failed container=${this.container.name} pod=${this.fact.name}`;
    return this.change({
      ready: false,
      state: { kind: 'waiting', reason: 'CrashLoopBackOff', message },
      lastState: {
        kind: 'terminated',
        runId: this.run.id,
        startedAt,
        finishedAt: this.fake.now,
        exitCode,
        reason,
        message: null,
      },
    });
  }

  exit(exitCode: number, reason: string = 'Error'): this {
    return this.die(exitCode, reason).log();
  }

  /** Asks for deletion, lets the process end on SIGTERM, and removes the pod. */
  remove(): this {
    this.change({}, { deletingSince: this.fake.now });
    if (this.container.state.kind === 'running') this.exit(0, 'Completed');
    this.fake.observe({ type: 'pod-gone', controller: this.fake.key, podUid: this.fact.uid });
    return this;
  }

  log(...texts: string[]): this {
    const lines = texts
      .flatMap((text) => text.split('\n'))
      .map((text) => ({ number: ++this.lineCount, at: this.fake.now, text }));
    this.fake.observe({
      type: 'log',
      controller: this.fake.key,
      run: this.run,
      lines,
      afterGap: false,
      caughtUp: true,
    });
    return this;
  }

  event(reason: string, message: string, type: EventFact['type'] = 'Warning'): this {
    const uid = `${this.fact.uid}/${reason}/${message}`;
    const earlier = this.events.get(uid);
    const about = { kind: 'Pod', name: this.fact.name, uid: this.fact.uid, container: this.container.name };
    const { now } = this.fake;
    const event = {
      uid,
      about,
      type,
      reason,
      message,
      count: (earlier?.count ?? 0) + 1,
      firstAt: earlier?.firstAt ?? now,
      lastAt: now,
    };
    this.events.set(uid, event);
    this.fake.observe({ type: 'event', controller: this.fake.key, event });
    return this;
  }

  /** Each check's value is its reason for failing, or null if it passes. */
  readyz(reasons: Record<string, string | null>): this {
    const checks = Object.entries(reasons).map(([name, reason]) => ({ name, ok: reason === null, reason }));
    const ok = checks.every((check) => check.ok);
    const reading = { path: '/readyz', status: ok ? 200 : 500, ok, checks, body: null };
    this.fake.observe({
      type: 'readyz',
      controller: this.fake.key,
      run: this.run,
      reading,
      route: 'proxy',
    });
    return this;
  }

  metrics(
    queue: Partial<QueueReading>,
    loop: Partial<LoopReading> | null = {},
    leader: boolean | null = null,
  ): this {
    const name = queue.name ?? 'cluster';
    const unset = { loop: null, depth: null, capacity: null, adds: null, retries: null, workCount: null };
    const queues = [{ ...unset, workSeconds: null, longestRunningSeconds: null, ...queue, name }];
    const loops = loop ? [{ name, activeWorkers: 0, maxWorkers: 2, reconciles: 0, errors: 0, ...loop }] : [];
    const reading = { queues, loops, leader, residentBytes: null };
    this.fake.observe({
      type: 'metrics',
      controller: this.fake.key,
      run: this.run,
      reading,
      route: 'proxy',
    });
    return this;
  }
}
