import { createHash } from 'node:crypto';

/** Lets a page run the inline scripts that it was built with, and load from whyz alone. */
export function policyFor(html: string): string {
  const hashes = [...html.matchAll(/<script\b[^>]*>([^]*?)<\/script>/g)].flatMap(([, script]) =>
    script ? [`'sha256-${createHash('sha256').update(script).digest('base64')}'`] : [],
  );
  return [
    "default-src 'self'",
    ["script-src 'self'", ...new Set(hashes)].join(' '),
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}
