import { useState, type ReactNode } from 'react';
import { formatDuration, plural } from '../../lib/text/format';
import type { AttemptSummary, ControllerDetail } from '../../lib/view/detail';
import { causeLabels, type CauseId } from '../../lib/view/finding';
import { describeRestarts } from '../../lib/view/summary-rollout';
import { causeColour, countCauses } from '../shared/causes';
import { MoreButton } from '../shared/MoreButton';
import { Time } from '../shared/zone';
import { CauseLegend } from './CauseLegend';
import { ChartPanel } from './ChartPanel';
import { Caption, Swatch } from './parts';
import { runName } from './run-name';
import { percentOf } from './scale';
import type { TimeAxis } from './time-axis';
import { TimeFrame } from './TimeFrame';
import { SpanMark, Track } from './Track';

const crashesAtFirst = 3;
const causesAtFirst = 3;

type Crash = AttemptSummary & { endedAt: number };

interface CrashChartProps {
  detail: ControllerDetail;
  axis: TimeAxis;
  onChoose: (attempt: string) => void;
}

function causeOf({ cause }: Crash): CauseId {
  return cause?.id ?? 'unknown';
}

function CrashTrack({ crash, detail, axis, onChoose }: CrashChartProps & { crash: Crash }): ReactNode {
  const { id, pod, container, startedAt, endedAt, exit, backOffMs } = crash;
  const cause = causeOf(crash);
  const isShown = id === detail.focus?.id;
  const ranMs = startedAt === null ? null : Math.max(0, endedAt - startedAt);
  // Other runs start where the shown one does, so that their lengths compare.
  const from = isShown ? (startedAt ?? endedAt) : Math.max(axis.from, detail.focus?.startedAt ?? axis.from);
  const to = from + (ranMs ?? 0);
  return (
    <Track
      name={
        <button type="button" aria-pressed={isShown} title={pod} onClick={() => onChoose(id)}>
          Run {runName(crash, detail.pods)}
        </button>
      }
      aside={<Time at={endedAt} />}
      icon={<Swatch colour={causeColour(cause)} />}
      indent={percentOf(from, axis)}
      status={[
        causeLabels[cause],
        ranMs !== null && `ran for ${ranMs > 0 ? formatDuration(ranMs) : '< 1 s'}`,
        container !== detail.focus?.container && `container ${container}`,
        exit && `exit ${exit.code}`,
        backOffMs !== null && `back-off ${formatDuration(backOffMs)}`,
        to > axis.to && 'off the scale →',
        isShown && 'the run shown',
      ]
        .filter(Boolean)
        .join(' · ')}
    >
      <SpanMark
        span={{ from, to }}
        axis={axis}
        tone="failing"
        colour={causeColour(cause)}
        data-mark="crash"
        data-cause={cause}
        data-attempt={id}
      />
    </Track>
  );
}

export function CrashChart(props: CrashChartProps): ReactNode {
  const { detail, axis } = props;
  const [all, setAll] = useState(false);
  const panel = { title: 'CrashLoopBackOff causes', testId: 'crash-chart' };
  const crashes = detail.attempts
    .filter((attempt): attempt is Crash => attempt.state === 'crashed' && attempt.endedAt !== null)
    .sort((a, b) => b.endedAt - a.endedAt);
  if (crashes.length === 0) {
    const unexamined = `whyz could examine none of the ${plural(detail.restarts, 'earlier run')}. Leave it running to catch the next crash.`;
    return <ChartPanel {...panel} summary={detail.restarts === 0 ? 'No crash seen.' : unexamined} />;
  }
  const causes = countCauses(crashes.map(causeOf));
  // The run on show keeps a row, however old.
  const older = crashes.slice(crashesAtFirst).filter(({ id }) => id === detail.focus?.id);
  const shown = all ? crashes : [...crashes.slice(0, crashesAtFirst - older.length), ...older];
  return (
    <ChartPanel
      {...panel}
      summary={[describeRestarts(detail), causes.length > causesAtFirst && plural(causes.length, 'cause')]
        .filter(Boolean)
        .join(' · ')}
      actions={<CauseLegend counts={all ? causes : causes.slice(0, causesAtFirst)} />}
    >
      <TimeFrame
        // What whyz missed of the shown run says nothing about the others.
        axis={{ ...axis, unobserved: [] }}
        label="How long each crashed run lasted"
        describe={() => []}
      >
        <ul>
          {shown.map((crash) => (
            <CrashTrack key={crash.id} crash={crash} {...props} />
          ))}
        </ul>
      </TimeFrame>
      {crashes.some(({ id }) => id !== detail.focus?.id) && (
        <Caption>
          {crashes.length > crashesAtFirst && (
            <MoreButton expanded={all} onToggle={() => setAll(!all)}>
              Show all {crashes.length} crashes
            </MoreButton>
          )}
          Latest first. Other runs are drawn from the start of the one shown, so their lengths compare.
        </Caption>
      )}
    </ChartPanel>
  );
}
