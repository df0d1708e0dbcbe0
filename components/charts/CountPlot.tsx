import type { ReactNode } from 'react';
import { CartesianGrid, ComposedChart, XAxis, YAxis } from 'recharts';
import styles from './parts.module.css';
import { formatCount } from './scale';
import type { TimeAxis } from './time-axis';

/** In pixels. The style sheets leave as much room for it. */
const valueAxisWidth = 44;

interface CountPlotProps {
  axis: TimeAxis;
  ticks: number[];
  data: { at: number }[];
  height: number;
  /** Room above the highest tick, in pixels. */
  headroom?: number;
  children: ReactNode;
}

/** A chart of counts inside a `TimeFrame`, which draws the time axis itself. */
export function CountPlot({ axis, ticks, data, height, headroom = 8, children }: CountPlotProps): ReactNode {
  return (
    <div className={styles.countPlot}>
      <ComposedChart
        responsive
        width="100%"
        height={height}
        data={data}
        accessibilityLayer={false}
        margin={{ top: headroom, right: 0, bottom: 6, left: 0 }}
      >
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis hide type="number" dataKey="at" domain={[axis.from, axis.to]} allowDataOverflow />
        <YAxis
          axisLine={false}
          tickLine={false}
          tick={{ fill: 'var(--muted)', fontSize: 11 }}
          width={valueAxisWidth}
          ticks={ticks}
          interval={0}
          domain={[0, ticks.at(-1) ?? 1]}
          tickFormatter={formatCount}
        />
        {children}
      </ComposedChart>
    </div>
  );
}
