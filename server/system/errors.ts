const plainReasons: Record<string, string> = {
  ENOENT: 'no such file',
  ENOTDIR: 'no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission denied',
  EADDRINUSE: 'the port is in use',
  EADDRNOTAVAIL: 'this machine has no such address',
};

/** The code of a Node error, such as `ENOENT`. */
export function codeOf(error: unknown): string | null {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : null;
}

/** Why something failed, in words that can follow a colon. */
export function reasonOf(error: unknown): string {
  return plainReasons[codeOf(error) ?? ''] ?? (error instanceof Error ? error.message : String(error));
}
