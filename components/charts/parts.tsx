import type { ReactNode } from 'react';
import styles from './parts.module.css';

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
