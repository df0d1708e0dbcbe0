import { useId, type ReactNode } from 'react';
import { usePlotArea, useXAxisScale } from 'recharts';
import type { Span } from '../../lib/view/detail';
import styles from './parts.module.css';

export const axisStyle = {
  axisLine: false,
  tickLine: false,
  tick: { fill: 'var(--muted)', fontSize: 11 },
} as const;

const roomForLabel = 110;

export interface TooltipRow {
  label: string;
  value: string;
  colour?: string;
}

export function Swatch({ colour }: { colour: string }): ReactNode {
  return <i className={styles.swatch} style={{ background: colour }} />;
}

export function TooltipCard({ title, rows }: { title: ReactNode; rows: TooltipRow[] }): ReactNode {
  return (
    <div className={styles.tooltip} role="status" data-testid="chart-tooltip">
      <strong>{title}</strong>
      {rows.map((row, index) => (
        <p key={index}>
          <span>
            {row.colour && <Swatch colour={row.colour} />} {row.label}
          </span>
          <b>{row.value}</b>
        </p>
      ))}
    </div>
  );
}

/** Hatches, inside a Recharts chart, the time before whyz was watching. */
export function Unobserved({ span }: { span: Span }): ReactNode {
  const pattern = useId();
  const plot = usePlotArea();
  const scale = useXAxisScale();
  const left = scale?.(span.from);
  const right = scale?.(span.to);
  if (!plot || left === undefined || right === undefined || right <= left) return null;
  return (
    <g data-mark="unobserved">
      <pattern id={pattern} width={6} height={6} patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
        <rect width={1} height={6} fill="var(--line)" />
      </pattern>
      <rect x={left} y={plot.y} width={right - left} height={plot.height} fill={`url(#${pattern})`} />
      {right - left > roomForLabel && (
        <text x={left + 8} y={plot.y + 16} className={styles.label}>
          Not observed
        </text>
      )}
    </g>
  );
}

/** The figures that a chart boils down to. */
export function Figures({
  figures,
}: {
  figures: { label: string; value: string; hint: string }[];
}): ReactNode {
  return (
    <dl className={styles.figures}>
      {figures.map(({ label, value, hint }) => (
        <div key={label} title={hint}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Caption({ children }: { children: ReactNode }): ReactNode {
  return <p className={styles.caption}>{children}</p>;
}
