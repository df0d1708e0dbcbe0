import * as z from 'zod';
import { playbackSpeeds, type ClientMessage } from '../../lib/stream/messages';
import { jsonIn } from '../../lib/parse/json';

export const maxClientMessageBytes = 4096;
/** Pings and pongs count too. */
export const clientMessageRate = { burst: 200, perSecond: 50 };

const schema: z.ZodType<ClientMessage> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('open'), key: z.string(), attempt: z.string().nullable() }),
  z.object({ type: z.literal('close') }),
  z.object({ type: z.literal('accept-patches') }),
  z.object({
    type: z.literal('playback'),
    at: z.number().nullish(),
    speed: z.literal([0, ...playbackSpeeds]).optional(),
  }),
]);

/** Null for anything that the protocol does not allow. */
export function parseClientMessage(text: string): ClientMessage | null {
  return schema.safeParse(jsonIn(text)).data ?? null;
}
