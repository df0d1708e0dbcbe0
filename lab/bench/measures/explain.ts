// Reports the median of 5 runs, and of 3 for 1 GB and the other shapes. The log is controller-runtime's JSON,
// 3% of it errors with stack traces, and whyz must name the lease that is lost at its end. Every error is
// redacted and parsed, so a log that is mostly errors takes longer.
import { spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Explanation } from '../../../lib/explain/explanation';
import { runWhyz } from '../../e2e/whyz';
import type { OwnMeasure, Row } from '../measure';
import { progress } from '../progress';
import { median } from '../statistics';
import { CAUSE, writeLog, type LogShape } from './explain-log';

const USUAL: LogShape = { bytes: 100e6, encoding: 'json', timestamps: false, errorShare: 0.03 };
const SELECT_ERRORS = ['-c', 'select(.level == "error")'];

/** Only reported, since jq cannot read two of them. */
const OTHER_SHAPES: Record<string, Partial<LogShape>> = {
  'klog lines': { encoding: 'klog' },
  'JSON with --timestamps': { timestamps: true },
  'JSON, half of it errors': { errorShare: 0.5 },
};

/** `whyz explain` against `jq` on the same file, in turns, each from its start to its exit. */
export const explain: OwnMeasure = {
  id: 'explain',
  prepare(): void {
    jqVersion();
  },
  async run(): Promise<Row[]> {
    const path = join(tmpdir(), 'operator.log');
    const usual = await againstJq(path);
    const rows: Row[] = [
      usual,
      {
        ...(await alone(path, '1 GB of JSON logs', { bytes: 10 * USUAL.bytes })),
        peer: { name: 'whyz on 100 MB', value: usual.measured.value },
        target: { of: 'ratio', atMost: 12 },
      },
    ];
    for (const [name, shape] of Object.entries(OTHER_SHAPES))
      rows.push(await alone(path, `100 MB of ${name}`, shape));
    return rows;
  },
};

async function againstJq(path: string): Promise<Row> {
  progress('whyz explain and jq on 100 MB of JSON logs');
  const errors = writeLog(path, USUAL);
  const selected = runJq(path, 'pipe').split('\n').length - 1;
  if (selected !== errors) throw new Error(`jq selected ${selected} lines, but ${errors} are errors.`);
  const whyz: number[] = [];
  const jq: number[] = [];
  for (let run = 0; run < 5; run++) {
    whyz.push(await timeWhyz(path));
    const startedAt = performance.now();
    runJq(path, 'ignore');
    jq.push((performance.now() - startedAt) / 1000);
  }
  return {
    label: 'whyz explain, 100 MB of JSON logs',
    measured: { value: median(whyz), unit: 's' },
    peer: { name: jqVersion(), value: median(jq) },
    target: { of: 'ratio', atMost: 1 },
    details: { whyz, jq },
  };
}

async function alone(path: string, name: string, shape: Partial<LogShape>): Promise<Row> {
  progress(`whyz explain on ${name}`);
  writeLog(path, { ...USUAL, ...shape });
  const whyz: number[] = [];
  for (let run = 0; run < 3; run++) whyz.push(await timeWhyz(path));
  return { label: `whyz explain, ${name}`, measured: { value: median(whyz), unit: 's' }, details: { whyz } };
}

async function timeWhyz(path: string): Promise<number> {
  const startedAt = performance.now();
  const { code, stdout, stderr } = await runWhyz(['explain', path, '--json']);
  const seconds = (performance.now() - startedAt) / 1000;
  if (code !== 0) throw new Error(`whyz explain ended with code ${code}. ${stderr}`);
  const cause = (JSON.parse(stdout) as Explanation).controllers[0]?.cause?.id ?? 'no cause';
  if (cause !== CAUSE) throw new Error(`whyz explain named ${cause}, and not ${CAUSE}.`);
  return seconds;
}

function runJq(path: string, output: 'pipe' | 'ignore'): string {
  const { status, stdout, stderr } = spawnSync('jq', [...SELECT_ERRORS, path], {
    stdio: ['ignore', output, 'pipe'],
    encoding: 'utf8',
    maxBuffer: USUAL.bytes,
  });
  if (status !== 0) throw new Error(`jq ended with code ${status}. ${stderr}`);
  return stdout;
}

function jqVersion(): string {
  const { error, stdout } = spawnSync('jq', ['--version'], { encoding: 'utf8' });
  if (error) throw new Error('The explain measure needs jq on PATH. Install it with `apt-get install jq`.');
  return stdout.trim();
}
