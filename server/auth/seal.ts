import { EncryptJWT, jwtDecrypt } from 'jose';
import type * as z from 'zod';

export const keyBytes = 32;

/** Encrypts, so that the text can be neither read nor changed without the key. */
export function seal(claims: Record<string, string>, key: Uint8Array): Promise<string> {
  return new EncryptJWT(claims).setProtectedHeader({ alg: 'dir', enc: 'A256GCM' }).encrypt(key);
}

/** Null for anything that this key did not seal. */
export function unseal<Claims>(
  text: string,
  key: Uint8Array,
  shape: z.ZodType<Claims>,
): Promise<Claims | null> {
  return jwtDecrypt(text, key, { keyManagementAlgorithms: ['dir'], contentEncryptionAlgorithms: ['A256GCM'] })
    .then(({ payload }) => shape.parse(payload))
    .catch(() => null);
}
