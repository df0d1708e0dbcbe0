import { readFileSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import type { Row, Target, Unit } from './measure';

/** What one measure gave. Rows from before a failure are kept. */
export interface Outcome {
  id: string;
  rows: Row[];
  errors: string[];
}

export interface Result extends Row {
  measure: string;
  ratio: number | null;
  /** Null when the row has no target. */
  met: boolean | null;
}

export function resultsOf(outcomes: Outcome[]): Result[] {
  return outcomes.flatMap(({ id, rows }) =>
    rows.map((row) => {
      const ratio = row.peer ? row.measured.value / row.peer.value : null;
      const judged = row.target?.of === 'ratio' ? ratio : row.measured.value;
      const met = row.target
        ? judged !== null && Number.isFinite(judged) && judged <= row.target.atMost
        : null;
      return { measure: id, ...row, ratio, met };
    }),
  );
}

export function hardware(): string {
  const cores = cpus();
  const memory = Math.round(totalmem() / 2 ** 30);
  return `${cores.length} × ${cores[0]?.model.trim()}, ${memory} GiB, Node ${process.versions.node}`;
}

/** Starts counting the share of the cores' working time that a hypervisor gives to other machines. */
export function watchStolenTime(): () => number {
  const read = (): { stolen: number; wanted: number } => {
    const fields = readFileSync('/proc/stat', 'utf8').split(/\s+/, 9).map(Number);
    const [, user = 0, nice = 0, system = 0, , , irq = 0, softIrq = 0, stolen = 0] = fields;
    return { stolen, wanted: user + nice + system + irq + softIrq + stolen };
  };
  const before = read();
  return () => {
    const after = read();
    return (after.stolen - before.stolen) / (after.wanted - before.wanted);
  };
}

export function table(results: Result[]): string {
  const lines = [['Measure', 'Measured', 'Peer', 'Ratio', 'Target', 'Result'], ...results.map(cellsOf)];
  const width = (column: number): number => Math.max(...lines.map((cells) => cells[column]?.length ?? 0));
  return lines
    .map((cells) =>
      cells
        .map((cell, column) => cell.padEnd(width(column)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

function cellsOf({ label, measured: { value, unit }, peer, ratio, target, met }: Result): string[] {
  return [
    label,
    amount(value, unit),
    peer ? `${amount(peer.value, unit)} (${peer.name})` : '',
    ratio === null ? '' : rounded(ratio),
    target ? bound(target, unit) : '',
    met === null ? '' : met ? 'met' : 'MISSED',
  ];
}

function bound({ of, atMost }: Target, unit: Unit): string {
  return of === 'ratio' ? `ratio ≤ ${atMost}` : `≤ ${amount(atMost, unit)}`;
}

function amount(value: number, unit: Unit): string {
  return unit === 'count' ? rounded(value) : `${rounded(value)} ${unit}`;
}

function rounded(value: number): string {
  return value.toLocaleString(
    'en-US',
    Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 },
  );
}
