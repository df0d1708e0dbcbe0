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
  return truncate(oneLine(redact(text)), 401).replace(/\.$/, '');
}

/** Why something failed, as one line that is safe to show: a pod or a server may have written part of it. */
export function reasonOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return plainReasons[codeOf(error)] ?? truncate(oneLine(redact(message)), 1000);
}
