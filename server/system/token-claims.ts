import * as z from 'zod';

/** Marks a token as one that pods are shown. No whyz lets such a token in. */
export const PODS_AUDIENCE = 'whyz/shown-to-pods';

const claimsSchema = z.object({
  sub: z.string().optional(),
  exp: z.number().optional(),
  aud: z.union([z.string(), z.array(z.string())]).optional(),
});

/** Empty for a token that is no JWT. They are not verified, so they are never a reason to let anyone in. */
export function claimsOf(token: string): z.infer<typeof claimsSchema> {
  try {
    return claimsSchema.parse(JSON.parse(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString()));
  } catch {
    return {};
  }
}

export function isMarkedForPods(token: string): boolean {
  return [claimsOf(token).aud].flat().includes(PODS_AUDIENCE);
}
