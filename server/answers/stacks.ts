import { pprofCandidate, type Candidate } from '../../lib/kube/endpoints';
import type { NextStep } from '../../lib/observations/observation';
import { parseGoroutines } from '../../lib/parse/go-stack';
import type { Goroutine } from '../../lib/observations/questions';
import type { Context } from '../collect/context';
import { reasonOf } from '../system/errors';
import { ANSWERS } from '../collect/limits';
import { Caller, describeEndpoint, endpointSearch } from '../examine/probes/caller';
import { pprofRemedy } from '../examine/probes/remedies';
import type { WatchedRun } from '../examine/run';
import { condenseStacks } from './goroutines';

const LIMITS = ANSWERS.stacks;

/** Takes the one goroutine dump of a run. */
export class StackDump {
  private readonly caller: Caller;
  /** Trying, or done. */
  private taken = false;
  private failures = 0;
  private retryAt = 0;
  private lostBecause: string | null = null;

  constructor(
    private readonly context: Context,
    private readonly run: WatchedRun,
  ) {
    this.caller = new Caller(context, run, LIMITS.request, run.podSignal);
  }

  /** Called each time that the question is asked. */
  ask(): void {
    const { context, run } = this;
    if (this.taken || Date.now() < this.retryAt || !this.isRunning()) return;
    if (!context.takesStacks) {
      return this.lose('Goroutine dumps are turned off by --no-stacks.', {
        text: 'Run whyz without --no-stacks.',
      });
    }
    const candidate = pprofCandidate(endpointSearch(run), run.loggedPprofAddress);
    if (!candidate) return this.lose('No pprof port is known.', pprofRemedy(this.context, run));
    const release = context.initialList.expect('look', run.podSignal, run.pod.fact.namespace);
    void this.take(candidate).finally(release);
  }

  private async take(candidate: Candidate): Promise<void> {
    const { context, run } = this;
    this.taken = true;
    try {
      let goroutines = await this.read(candidate, 1);
      // Only `debug=2` shows what a goroutine waits for, but it stops the process while it walks them all.
      if (totalOf(goroutines) <= LIMITS.maxForFullDump) {
        goroutines = await this.read(candidate, 2).catch(() => goroutines);
      }
      if (run.podSignal.aborted) return;
      const about = { controller: run.controller.key, run: run.ref };
      context.report({
        type: 'stacks',
        ...about,
        goroutines: condenseStacks(goroutines),
        total: totalOf(goroutines),
      });
    } catch (error) {
      this.taken = false;
      if (++this.failures >= LIMITS.promptTries) this.retryAt = Date.now() + LIMITS.retryMs;
      this.lose(reasonOf(error), pprofRemedy(this.context, run));
    }
  }

  private async read(candidate: Candidate, debug: 1 | 2): Promise<Goroutine[]> {
    const base = candidate.endpoint.path.replace(/\?.*/, '').replace(/(\/goroutine)?\/?$/, '');
    const path = `${base}/goroutine`;
    const { restartCount } = this.run.container;
    if (!this.isRunning()) throw new Error('The container ended before it could be dumped.');
    const { status, body } = await this.caller.get(candidate, `${path}?debug=${debug}`);
    if (this.run.container.restartCount !== restartCount)
      throw new Error('The container restarted during the dump.');
    const where = describeEndpoint({ ...candidate.endpoint, path });
    if (status !== 200) throw new Error(`${where} answered ${status}.`);
    const goroutines = parseGoroutines(body.split('\n'));
    if (goroutines.length === 0) throw new Error(`${where} did not answer with goroutine stacks.`);
    return goroutines;
  }

  private isRunning(): boolean {
    const { container, ref } = this.run;
    return container.state.kind === 'running' && container.state.runId === ref.id;
  }

  private lose(why: string, remedy: NextStep): void {
    const { controller, ref, podSignal } = this.run;
    if (why === this.lostBecause || podSignal.aborted) return;
    this.lostBecause = why;
    this.context.report({
      type: 'signal-lost',
      signal: 'pprof',
      controller: controller.key,
      run: ref,
      why,
      remedy,
    });
  }
}

function totalOf(goroutines: Goroutine[]): number {
  return goroutines.reduce((total, { count }) => total + count, 0);
}
