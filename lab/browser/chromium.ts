import type { Browser } from 'playwright-core';
import { findProgram, isExecutableFile } from '../sandbox/programs';

/** The headless shell comes first, since it is much quicker to open a page. */
const programNames = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
];

/** Keeps the browser from drawing on a GPU or calling home. */
const quietFlags = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** The browser named by `WHYZ_CHROMIUM`, or else the first one on `PATH`. */
export function findChromium(): string | null {
  const chosen = process.env.WHYZ_CHROMIUM;
  if (chosen) return isExecutableFile(chosen) ? chosen : null;
  return programNames.map((name) => findProgram(name)).find(Boolean) ?? null;
}

export async function launchBrowser(): Promise<Browser> {
  const executablePath = findChromium();
  if (executablePath === null) {
    throw new Error('Chromium was not found. Install it, or set WHYZ_CHROMIUM to its path.');
  }
  // Loaded late, so that merely looking for a browser stays quick.
  const { chromium } = await import('playwright-core');
  // The tests' certificates are self-signed, and a download is made outside its page.
  return chromium.launch({ executablePath, args: [...quietFlags, '--ignore-certificate-errors'] });
}
