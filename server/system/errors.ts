import { redact } from '../../lib/parse/redact';
import { oneLine } from '../../lib/text/clean';
import { truncate } from '../../lib/text/format';

const plainReasons: Record<string, string> = {
  ENOENT: 'no such file',
  ENOTDIR: 'no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission denied',
  EADDRINUSE: 'the port is in use',
  EADDRNOTAVAIL: 'this machine has no such address',
};

/** The code of a Node error, such as `ENOENT`; empty if it has none. */
export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : '';
}

/** Makes a server's or a pod's words fit inside a sentence of ours, without secrets or terminal controls. */
export function quotable(text: string): string {
  return truncate(oneLine(redact(text)), 400).replace(/\.$/, '');
}

/** Why something failed, in words that can follow a colon. */
export function reasonOf(error: unknown): string {
  return plainReasons[codeOf(error)] ?? quotable(error instanceof Error ? error.message : String(error));
}
