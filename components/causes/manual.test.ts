import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { findingLabels } from '../shared/findings';
import { parseManual, spansOf } from './manual';

const manual = parseManual(readFileSync(new URL('../../docs/causes.md', import.meta.url), 'utf8'));
const ids = Object.keys(findingLabels);

it('has one section of three parts for every cause and warning, and no other', () => {
  expect(manual.sections.map(({ id }) => id).sort()).toEqual([...ids].sort());
  for (const { id, parts } of manual.sections)
    expect(
      parts.map(({ label }) => label),
      id,
    ).toEqual(['Meaning', 'Signs', 'Fix']);
});

it('links only to its own sections, and holds no markup that the page would print as it is', () => {
  const paragraphs = manual.sections.flatMap(({ parts }) => parts.map(({ text }) => text));
  for (const span of [...manual.introduction, ...paragraphs].flatMap(spansOf)) {
    if (span.kind === 'link') expect(ids).toContain(span.href.slice(1));
    if (span.kind === 'text') expect(span.text).not.toMatch(/[`*|\\]|\]\(/);
  }
});

it('tells code and links from text', () => {
  expect(spansOf('Run `a [b](#c)`, see [panic](#panic).')).toEqual([
    { kind: 'text', text: 'Run ' },
    { kind: 'code', text: 'a [b](#c)' },
    { kind: 'text', text: ', see ' },
    { kind: 'link', text: 'panic', href: '#panic' },
    { kind: 'text', text: '.' },
  ]);
});

it('refuses a paragraph that it could not place', () => {
  expect(() => parseManual('# Causes\n\n## panic\n\n- a list')).toThrow('under "panic"');
});
