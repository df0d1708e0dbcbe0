import type { ReactNode } from 'react';
import { CartesianGrid, XAxis, YAxis } from 'recharts';
import { axisStyle } from './parts';
import { formatCount } from './scale';
import type { TimeAxis } from './time-axis';
import { valueAxisWidth } from './TimeFrame';

/** For a chart of counts inside a `TimeFrame`, which draws the time axis itself. */
export function CountAxes({ axis, ticks }: { axis: TimeAxis; ticks: number[] }): ReactNode {
  return (
    <>
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis hide type="number" dataKey="at" domain={[axis.from, axis.to]} allowDataOverflow />
      <YAxis
        {...axisStyle}
        width={valueAxisWidth}
        ticks={ticks}
        interval={0}
        domain={[0, ticks.at(-1) ?? 1]}
        tickFormatter={formatCount}
      />
    </>
  );
}
