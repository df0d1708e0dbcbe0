import * as z from 'zod';

/** Epoch milliseconds, within what a Date can hold. */
export const time = z.number().min(-8.64e15).max(8.64e15);
export const maybeTime = time.nullable();
export const maybeText = z.string().nullable();
export const maybeNumber = z.number().nullable();
export const texts = z.array(z.string());
