import { isDeepStrictEqual } from 'node:util';
import type { RunRef } from '../../lib/observations/facts';
import type { Answer, Question } from '../../lib/observations/questions';
import type { Context } from '../collect/context';
import type { Controller } from '../collect/controller';
import { ANSWERS } from '../collect/limits';
import { childScope } from '../collect/scope';
import type { Answerer } from './answerer';
import type { ObjectCounts } from './object-count';
import type { Permissions } from './permission';
import { waitingPodsAnswerer } from './waiting-pods';

/** What the answers of all controllers share. */
export interface SharedAnswerers {
  permissions: Permissions;
  objectCounts: ObjectCounts;
}

type ClusterQuestion = Exclude<Question, { type: 'stacks' }>;

interface Open {
  question: ClusterQuestion;
  answerer: Answerer;
  scope: AbortController;
  askedAt: number;
  answeredAt: number;
  dueAt: number;
  busy: boolean;
  last: Answer | null;
}

/** Answers one controller's questions, keeps each answer current while it is asked for, and repeats none. */
export class ControllerAnswers {
  private readonly open = new Map<string, Open>();

  constructor(
    private readonly context: Context,
    private readonly answerers: SharedAnswerers,
    private readonly controller: Controller,
    private readonly dumpStacks: (run: RunRef) => void,
  ) {}

  tick(): void {
    const now = Date.now();
    const asked = new Set<string>();
    for (const question of this.context.questions(this.controller.key)) {
      if (question.type === 'stacks') this.dumpStacks(question.run);
      else if (!asked.has(subjectOf(question))) {
        asked.add(subjectOf(question));
        this.ask(question, now);
      }
    }
    for (const [subject, { askedAt, scope }] of this.open) {
      if (now - askedAt < ANSWERS.rememberMs) continue;
      scope.abort();
      this.open.delete(subject);
    }
  }

  private ask(question: ClusterQuestion, now: number): void {
    const subject = subjectOf(question);
    let open = this.open.get(subject);
    if (!open) {
      const alike = [...this.open.values()].filter((each) => each.question.type === question.type);
      if (alike.length >= ANSWERS.maxOpen[question.type]) return;
      const scope = childScope(this.controller.signal);
      const answerer = this.answererFor(question, scope.signal);
      open = { question, answerer, scope, askedAt: now, answeredAt: 0, dueAt: now, busy: false, last: null };
      this.open.set(subject, open);
    }
    open.askedAt = now;
    if (open.busy) return;
    if (question.type === 'waiting-pods' && !isDeepStrictEqual(question, open.question)) {
      // A span that moves with every tick must not cost a list each time.
      const dueAt = open.answeredAt + ANSWERS.waitingPods.refreshMs;
      Object.assign(open, { question, dueAt, answerer: this.answererFor(question, open.scope.signal) });
    }
    if (question.type === 'object-count' && open.question.type === 'object-count') {
      const { syncStartedAt = 0 } = question;
      if (syncStartedAt > (open.question.syncStartedAt ?? 0))
        Object.assign(open, {
          question,
          dueAt: now,
          answerer: this.answererFor(question, open.scope.signal),
        });
    }
    if (now >= open.dueAt) void this.answer(open);
  }

  private answererFor(question: ClusterQuestion, signal: AbortSignal): Answerer {
    switch (question.type) {
      case 'object-count':
        return this.answerers.objectCounts.answerer(
          question.source,
          this.controller,
          question.syncStartedAt !== undefined,
        );
      case 'permission':
        return this.answerers.permissions.answerer(question.denial, signal);
      case 'waiting-pods':
        return waitingPodsAnswerer(this.context, question, signal);
    }
  }

  private async answer(open: Open): Promise<void> {
    const { context, controller } = this;
    const { signal } = open.scope;
    const release =
      open.last === null
        ? context.initialList.expect('look', signal, controller.workload.fact.namespace)
        : null;
    open.busy = true;
    const { answer, againMs } = await open.answerer();
    if (!signal.aborted && !isDeepStrictEqual(answer, open.last)) {
      context.report({ ...answer, controller: controller.key });
    }
    Object.assign(open, { busy: false, last: answer, answeredAt: Date.now(), dueAt: Date.now() + againMs });
    release?.();
  }
}

/** What tells one answer from another. A node's answer does not name its span, so a node has one. */
function subjectOf(question: ClusterQuestion): string {
  if (question.type === 'object-count') return `count ${question.source}`;
  if (question.type === 'waiting-pods') return `node ${question.node}`;
  const { user, verb, resource, group, namespace } = question.denial;
  return JSON.stringify([user, verb, resource, group, namespace]);
}
