import { expect, it } from 'vitest';
import { itemsOf, matchesFilter, narrowedReport } from './selection';
import { hourMs, incidentOf, morning, reportOf } from './testing/reports';

const night = morning - 6 * hourMs;
const open = { to: null, ending: null };

it('lists what is not over first, then the newest, and each member of a group once', () => {
  const items = itemsOf([
    incidentOf('open-failing', night - 2 * hourMs, open),
    incidentOf('open-risk', night - hourMs, { ...open, verdict: 'at-risk' }),
    incidentOf('a', night),
    incidentOf('b', night + 1000),
    incidentOf('late', night + hourMs),
  ]);
  expect(items.map(({ incidents }) => incidents.map(({ name }) => name).join())).toEqual([
    'open-failing',
    'open-risk',
    'late',
    'a,b',
  ]);
  expect(items.map(({ title }) => title !== null)).toEqual([false, false, false, true]);
});

it.each([
  [{ text: 'NIL map db/a' }, true],
  [{ text: '3.1.1' }, true],
  [{ text: 'nil secrets' }, false],
  [{ cause: 'panic', verdict: 'failing' }, true],
  [{ cause: 'oom-killed' }, false],
  [{ verdict: 'at-risk' }, false],
])('filters by %j', (filter, matches) => {
  expect(matchesFilter(incidentOf('a', night), { text: '', cause: null, verdict: null, ...filter })).toBe(
    matches,
  );
});

it('says in a copy what the filter left out', () => {
  const [first, second] = [incidentOf('a', night), incidentOf('a', night + hourMs)];
  const report = reportOf([first, second]);
  expect(narrowedReport(report, report.incidents, null)).toEqual(report);
  expect(narrowedReport(report, [first], first.key).notes).toEqual([
    'Only db/Deployment/a is listed.',
    'A filter leaves out 1 more.',
  ]);
});
