import { expect, it } from 'vitest';
import type { Evidence, Finding } from '../../lib/view/finding';
import { proofOf, type LeadingPanel } from './proof';

it.each<[Finding['id'], Evidence['source'][], LeadingPanel]>([
  ['queue-full', ['metrics', 'stack'], 'queue'],
  ['queue-full', ['stack'], 'stack'],
  ['startup-race', ['log'], 'stack'],
  ['startup-hang', ['log', 'event'], 'timeline'],
  ['cache-sync-timeout', ['log', 'metrics'], 'timeline'],
])('proves %s from %j with the %s', (id, sources, proof) => {
  expect(proofOf({ id, evidence: sources.map((source) => ({ source, text: '' })) })).toBe(proof);
});
