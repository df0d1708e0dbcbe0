import { useState, type ReactNode } from 'react';
import { plural } from '../../lib/text/format';
import type { Based } from '../../lib/view/basis';
import type { CheckStrip } from '../../lib/view/detail';
import { MoreButton } from '../shared/MoreButton';
import { Panel, PanelNote } from '../shared/Panel';
import { Unavailable } from '../shared/Unavailable';
import { VerdictIcon } from '../shared/verdict';
import { Track, SpanMark } from './Track';
import type { TooltipRow } from './parts';
import type { TimeAxis } from './time-axis';
import { TimeFrame } from './TimeFrame';

const stripsAtFirst = 6;
const tones = { passing: 'healthy', failing: 'failing', 'no-answer': 'unknown' } as const;
const words = { passing: 'passing', failing: 'failing', 'no-answer': 'no answer' } as const;

function isPassing(strip: CheckStrip): boolean {
  return strip.spans.at(-1)?.state === 'passing';
}

function Strip({ strip, axis }: { strip: CheckStrip; axis: TimeAxis }): ReactNode {
  const last = strip.spans.at(-1);
  const reason =
    last?.state === 'passing'
      ? null
      : (strip.spans.findLast((span) => span.state === 'failing')?.reason ?? last?.reason ?? null);
  return (
    <Track
      name={strip.name}
      icon={<VerdictIcon verdict={last ? tones[last.state] : 'unknown'} size={14} />}
      status={last ? words[last.state] : 'not observed'}
      error={reason}
      data-mark="check"
      data-check={strip.name}
      data-state={last?.state}
    >
      {strip.spans.map((span) => (
        <SpanMark
          key={`${span.from} ${span.state}`}
          span={span}
          axis={axis}
          tone={tones[span.state]}
          look={span.state === 'no-answer' ? 'outline' : 'solid'}
          data-mark="check-span"
          data-check={strip.name}
          data-state={span.state}
        />
      ))}
    </Track>
  );
}

export function ReadyzStrips({ checks, axis }: { checks: Based<CheckStrip[]>; axis: TimeAxis }): ReactNode {
  const [all, setAll] = useState(false);
  const strips = (checks.value ?? []).toSorted((a, b) => Number(isPassing(a)) - Number(isPassing(b)));

  function describe(at: number): TooltipRow[] {
    return strips.slice(0, stripsAtFirst).flatMap(({ name, spans }) => {
      const span = spans.find(({ from, to }) => from <= at && at <= to);
      const row = { label: name, value: span ? words[span.state] : 'not observed' };
      return span?.reason ? [row, { label: span.reason, value: '' }] : [row];
    });
  }

  return (
    <Panel
      title="/readyz checks"
      testId="readyz-strips"
      summary={
        strips.length > 0 && `${strips.filter(isPassing).length} of ${plural(strips.length, 'check')} passing`
      }
    >
      {checks.basis === 'unknown' && <Unavailable value={checks} />}
      {checks.value?.length === 0 && <PanelNote>The endpoint lists no checks.</PanelNote>}
      {strips.length > 0 && (
        <TimeFrame axis={axis} label="Each readiness check over time" describe={describe}>
          <ul>
            {(all ? strips : strips.slice(0, stripsAtFirst)).map((strip) => (
              <Strip key={strip.name} strip={strip} axis={axis} />
            ))}
          </ul>
        </TimeFrame>
      )}
      {strips.length > stripsAtFirst && (
        <MoreButton expanded={all} onToggle={() => setAll(!all)}>
          Show all {strips.length} checks
        </MoreButton>
      )}
    </Panel>
  );
}
