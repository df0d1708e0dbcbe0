import { fileURLToPath } from 'node:url';

/** Beside this module in the source, and beside the bundle once built. */
export const demoPath = fileURLToPath(new URL('./demo.whyz', import.meta.url));
