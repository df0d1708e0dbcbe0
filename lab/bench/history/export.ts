import { createReadStream, createWriteStream, readFileSync, statSync } from 'node:fs';
import { get, type IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { parse } from 'yaml';
import { observationSchema } from '../../../lib/observations/observation';
import { formatName } from '../../../server/recording/format';
import { PROJECT_ROOT } from '../../cluster/tools';
import type { RunningWhyz } from '../../e2e/whyz';
import type { Row } from '../measure';
import { percentile } from '../statistics';
import { healthzMsDuring, peakMbDuring, secondsSince } from './serving';

const HEALTHZ_TARGET_MS = 100;
/** Retention may take the oldest runs of a history that is at its limit. */
const WHOLE = 0.9;

function chartLimitMb(): number {
  const values = parse(readFileSync(join(PROJECT_ROOT, 'deploy/chart/values.yaml'), 'utf8')) as {
    resources: { limits: { memory: string } };
  };
  const { memory } = values.resources.limits;
  const [, amount, unit] = /^(\d+)([MG])i$/.exec(memory) ?? [];
  if (!amount) throw new Error(`The chart's memory limit, ${memory}, is in neither Mi nor Gi.`);
  return (Number(amount) * 2 ** (unit === 'G' ? 30 : 20)) / 1e6;
}

async function download(url: string, file: string): Promise<{ seconds: number; leftOut: number }> {
  const startedAt = performance.now();
  const response = await new Promise<IncomingMessage>((resolve, reject) =>
    get(url, resolve).on('error', reject),
  );
  if (response.statusCode !== 200)
    throw new Error(`The export answered ${response.statusCode}: ${await text(response)}`);
  await pipeline(response, createWriteStream(file));
  return { seconds: secondsSince(startedAt), leftOut: Number(response.headers['whyz-runs-left-out'] ?? 0) };
}

/** The runs that have a log in a recording. It throws for a file that is damaged or cut short. */
function runsIn(file: string): Promise<number> {
  return pipeline(createReadStream(file), createGunzip(), async (input) => {
    const runs = new Set<string>();
    let header: { format?: string } | undefined;
    for await (const line of createInterface({ input: input as NodeJS.ReadableStream })) {
      if (header) {
        const observation = observationSchema.parse(JSON.parse(line));
        if (observation.type === 'log') runs.add(observation.run.id);
      } else header = JSON.parse(line) as { format?: string };
    }
    if (header?.format !== formatName) throw new Error('The export does not begin with a header.');
    return runs.size;
  });
}

/** It is unpacked only afterwards, so that the check takes no core from whyz or from the polling. */
export async function exportRows(whyz: RunningWhyz, file: string, storedRuns: number): Promise<Row[]> {
  const downloading = download(`${whyz.url}/api/export`, file);
  const [{ seconds, leftOut }, peakMb, times] = await Promise.all([
    downloading,
    peakMbDuring(whyz, downloading),
    healthzMsDuring(whyz, downloading),
  ]);
  const runs = await runsIn(file);
  if (runs === 0 || runs + leftOut < storedRuns * WHOLE)
    throw new Error(`The export has ${runs} runs of ${storedRuns}, and says that it leaves out ${leftOut}.`);
  return [
    {
      label: 'An export of every controller',
      measured: { value: seconds, unit: 's' },
      details: { packedMb: statSync(file).size / 1e6, runs, leftOut, storedRuns },
    },
    {
      label: 'Peak memory by the end of the export',
      measured: { value: peakMb, unit: 'MB' },
      target: { of: 'value', atMost: chartLimitMb() },
    },
    {
      label: 'Slowest /healthz during the export',
      measured: { value: Math.max(...times), unit: 'ms' },
      target: { of: 'value', atMost: HEALTHZ_TARGET_MS },
      details: { requests: times.length, p99: percentile(times, 0.99) },
    },
  ];
}
