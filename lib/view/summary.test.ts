import { describe, expect, it } from 'vitest';
import { epoch } from '../testing/facts';
import { goPanic } from '../testing/lines';
import { FakeCluster } from '../testing/fake-cluster';
import { measured } from './basis';
import type { ControllerDetail } from './detail';
import type { RolloutView } from './rollout';
import { summarise, type SummaryOrigin } from './summary';
import { code, fenced, prose } from './summary-markdown';

const live = { kind: 'cluster', cluster: 'prod', at: epoch, recording: false, stale: false } as const;
const undo = { text: 'Go back:', command: 'kubectl rollout undo deployment/db-operator' };
const good = {
  hash: 'r7',
  number: 7,
  createdAt: 0,
  wanted: false,
  images: [],
  pods: 1,
  ready: 1,
  failing: 0,
};
const rollout: RolloutView = {
  state: 'blocked',
  summary: 'Revision 8: 0 of 1 pod Ready',
  revision: 'r8',
  blockers: ['The rollout is paused.'],
  revisions: [good],
  lastGood: measured(good, 'whyz saw it work'),
  changes: measured([{ container: 'manager', what: 'memory limit', from: null, to: '1 GiB' }], 'templates'),
  deadline: null,
  leader: { pod: 'old-a', revision: 'r7', hasWorkers: false },
  caveats: [],
  wayBack: [undo],
};

function panicked(message = 'no pool'): ControllerDetail {
  const fake = new FakeCluster();
  fake.pod().start().log(goPanic(message)).exit(2);
  return { ...fake.detail(), rollout };
}

const outsideCode = (markdown: string) =>
  markdown.replace(/^```\n[^]*?\n```$/gm, '').replace(/`[^`\n]+`/g, '');

describe('summarise', () => {
  it('gives the answer, its proof, the rollout and what to do, in that order', () => {
    const parts = [
      '**FAILING** `db/Deployment/db-operator`',
      'Cluster `prod` · 2026-03-14 03:00:00 UTC · live',
      'Cause: Panic (certain)',
      '**Evidence**',
      '**Rollout: blocked**',
      'The rollout is paused.',
      'old-a (revision 7) leads, but has no workers',
      'Last good: revision 7 (whyz saw it work)',
      'memory limit of manager: not set → `1 GiB`',
      '**Next steps**',
      `\`\`\`\n${undo.command}\n\`\`\``,
    ];
    const text = summarise(panicked(), live);
    expect(parts.filter((part) => !text.includes(part))).toEqual([]);
    expect(parts.toSorted((a, b) => text.indexOf(a) - text.indexOf(b))).toEqual(parts);
  });

  it.each<[SummaryOrigin, string]>([
    [{ ...live, past: true }, 'the past, not live'],
    [{ ...live, recording: true }, 'a recording, not live'],
    [{ ...live, stale: true }, 'stale'],
    [{ kind: 'saved' }, 'From saved text'],
  ])('does not pass %j off as live', (origin, words) => {
    const text = summarise(panicked(), origin);
    expect(text).toContain(words);
    expect(text).not.toContain('· live');
  });

  it('gives a command once', () => {
    const detail = panicked();
    const cause = detail.cause && { ...detail.cause, nextSteps: [undo] };
    expect(summarise({ ...detail, cause }, live).split(undo.command)).toHaveLength(2);
  });

  it('suggests no undo for a rollout that went well', () => {
    const detail: ControllerDetail = {
      ...panicked(),
      verdict: 'healthy',
      cause: null,
      rollout: { ...rollout, state: 'complete' },
    };
    expect(summarise(detail, live)).not.toContain(undo.command);
  });

  it('ends with the risks of a restart, and gives their steps only when nothing is wrong yet', () => {
    const failing = panicked();
    const step = { text: 'Raise the limit.' };
    const risk = { ...failing.cause!, id: 'oom-killed' as const, summary: 'Ask @bob.', nextSteps: [step] };
    const detail = { ...failing, risks: [risk], unchecked: [{ id: null, why: '', remedy: null }] };
    const lines = '- Out of memory (certain): Ask `@bob`.\n- 1 thing could not be checked.\n';
    expect(summarise(detail, live).split('**If it restarted now**\n')[1]).toBe(lines);
    expect(summarise({ ...detail, cause: null, warnings: [] }, { ...live, past: true })).toContain(
      `**If it had restarted then**\n${lines}1. ${step.text}`,
    );
    expect(summarise({ ...detail, risks: [] }, live)).not.toContain('If it restarted');
  });

  it('keeps text from the cluster inside code', () => {
    const markup = '``` @alice [a](http://evil.example) <b>x</b> www.evil.example <!here>';
    const changes = measured([{ container: markup, what: markup, from: markup, to: `\n${markup}` }], '');
    const detail = { ...panicked(markup), rollout: { ...rollout, changes, blockers: [markup] } };
    const text = summarise(detail, { ...live, cluster: markup });
    expect(text).toContain('@alice');
    expect(outsideCode(text)).not.toMatch(/[`@<[]|evil/);
  });
});

describe('Markdown', () => {
  it('leaves ordinary words alone', () => {
    const sentence = 'Queue "pods" is full (100/100), after 1.5 s: it isn’t read.';
    expect(prose(sentence)).toBe(sentence);
  });

  it.each(['#12', '*v1.Pod', '_x_', '~x~', 'a@b', 'evil.example', '---', '>', '&#64;x'])(
    'sets %s as code',
    (word) => expect(prose(`see ${word}.`)).toBe(`see \`${word}\`.`),
  );

  it('lets nothing close a fence or a span', () => {
    expect(fenced('a\r```\n`````b').match(/```/g)).toHaveLength(2);
    expect(code('a`\nb')).toBe("`a' b`");
  });

  it('pages nobody from a fence, yet leaves commands whole', () => {
    expect(fenced('@channel <@U1> <!here>')).not.toMatch(/@channel|<[@!]/);
    expect(fenced('curl -d @body.json app@sha256:1')).toContain('curl -d @body.json app@sha256:1');
  });
});
