import * as z from 'zod';
import { jsonIn } from '../../lib/parse/json';

/** Marks a token as one that pods are shown. No whyz lets such a token in. */
export const PODS_AUDIENCE = 'whyz/shown-to-pods';

const claimsSchema = z.object({
  sub: z.string().optional().catch(undefined),
  exp: z.number().optional().catch(undefined),
  aud: z
    .union([z.string(), z.array(z.string())])
    .optional()
    .catch(undefined),
});

/** Empty for a token that is no JWT. They are not verified, so they are never a reason to let anyone in. */
export function claimsOf(token: string): z.infer<typeof claimsSchema> {
  const claims = Buffer.from(token.split('.')[1] ?? '', 'base64url').toString();
  return claimsSchema.safeParse(jsonIn(claims)).data ?? {};
}

export function isMarkedForPods(token: string): boolean {
  return [claimsOf(token).aud].flat().includes(PODS_AUDIENCE);
}
