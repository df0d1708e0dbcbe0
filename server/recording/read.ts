import * as z from 'zod';
import { observationSchema, type Observation } from '../../lib/observations/observation';
import { time } from '../../lib/observations/common';
import { jsonIn } from '../../lib/parse/json';
import { formatName, formatVersion, RecordingError, type Recording, type RecordingHeader } from './format';
import { notARecording, unpack } from './unpack';
import { redactStored } from '../../lib/observations/redact';

const maxUnpackedBytes = 256 * 2 ** 20;
const newline = 0x0a;

const signatureSchema = z.object({ format: z.literal(formatName), version: z.int().positive() });
const headerSchema = z
  .object({ cluster: z.string(), startsAt: time, endsAt: time, opensAt: time })
  .refine(({ startsAt, opensAt, endsAt }) => startsAt <= opensAt && opensAt <= endsAt, 'times out of order');

/** Reads and validates a recording. One that is cut short is kept as far as it goes. */
export async function readRecording(
  path: string,
  maxBytes: number = maxUnpackedBytes,
): Promise<Recording & { truncated: boolean }> {
  const { content, cutShort } = await unpack(path, maxBytes);
  let header: RecordingHeader | undefined;
  let truncated = cutShort;
  const observations: Observation[] = [];

  for (const { value, number, complete } of jsonLinesOf(content)) {
    if (value === undefined && !complete) truncated = true;
    else if (!header) header = headerOf(value, path);
    else
      observations.push(
        redactStored(validated(observationSchema, value, `${path} is damaged at line ${number}`)),
      );
  }

  if (!header)
    throw cutShort ? new RecordingError(`${path} is cut short before its header ends.`) : notARecording(path);
  return { ...(truncated ? shortened(header, observations) : { header, observations }), truncated };
}

/** `value` is undefined for a line that is not JSON. */
function* jsonLinesOf(content: Buffer): Generator<{ value: unknown; number: number; complete: boolean }> {
  for (let start = 0, number = 1; start < content.length; number++) {
    const found = content.indexOf(newline, start);
    const end = found === -1 ? content.length : found;
    if (end > start)
      yield { value: jsonIn(content.toString('utf8', start, end)), number, complete: found !== -1 };
    start = end + 1;
  }
}

function headerOf(value: unknown, path: string): RecordingHeader {
  const signature = signatureSchema.safeParse(value).data;
  if (!signature) throw notARecording(path);
  if (signature.version > formatVersion) {
    throw new RecordingError(
      `${path} is a version ${signature.version} recording, and this whyz reads version ${formatVersion}. ` +
        'Upgrade whyz to play it.',
    );
  }
  return validated(headerSchema, value, `${path} has a damaged header`);
}

function validated<Value>(schema: z.ZodType<Value>, value: unknown, problem: string): Value {
  if (value === undefined) throw new RecordingError(`${problem}: it is not JSON.`);
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const issue = result.error.issues[0];
  throw new RecordingError(
    `${problem}: ${[issue?.path.join('.'), issue?.message].filter(Boolean).join(': ')}.`,
  );
}

/** Ends at the last whole observation. The loss becomes a blind spot, so that every view names it. */
function shortened(header: RecordingHeader, observations: Observation[]): Recording {
  const endsAt = Math.max(observations.at(-1)?.at ?? header.startsAt, header.startsAt);
  const notice: Observation = {
    type: 'blind-spot',
    at: header.startsAt,
    spot: {
      id: 'recording-truncated',
      namespace: null,
      resource: 'recording',
      problem: 'The recording is cut short',
      hides: `Everything after ${new Date(endsAt).toISOString()}`,
      remedy: null,
    },
  };
  return {
    header: { ...header, endsAt, opensAt: Math.min(header.opensAt, endsAt) },
    observations: [notice, ...observations],
  };
}
