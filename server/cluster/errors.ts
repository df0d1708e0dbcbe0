export type ApiErrorKind =
  | 'forbidden'
  | 'unauthorized'
  | 'not-found'
  | 'expired'
  | 'throttled'
  | 'bad-request'
  | 'server'
  | 'network'
  | 'timeout';

/** A request to the API server failed. The message is one sentence, fit for the screen. */
export class ApiError extends Error {
  override readonly name = 'ApiError';
  readonly status: number | null;
  readonly retryAfterMs: number | null;

  constructor(
    readonly kind: ApiErrorKind,
    message: string,
    answer: { status?: number | null; retryAfterMs?: number | null } = {},
  ) {
    super(message);
    this.status = answer.status ?? null;
    this.retryAfterMs = answer.retryAfterMs ?? null;
  }
}

/** The cluster's configuration is wrong, so retrying cannot help. The message never quotes a credential. */
export class ConfigError extends Error {
  override readonly name = 'ConfigError';
}

export function isForbidden(error: unknown): boolean {
  return error instanceof ApiError && error.kind === 'forbidden';
}
