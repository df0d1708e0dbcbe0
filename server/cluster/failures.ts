import { jsonIn } from '../../lib/parse/json';
import { ApiError, type ApiErrorKind } from './errors';
import { codeOf, quotable, reasonOf } from '../system/errors';

/** The API server's form of an error, as a body or inside a watch. */
export interface Status {
  code?: number;
  message: string;
  details?: { name?: string; kind?: string; retryAfterSeconds?: number } | null;
}

const MAX_RETRY_AFTER_SECONDS = 300;

const KIND_BY_STATUS: Record<number, ApiErrorKind> = {
  401: 'unauthorized',
  403: 'forbidden',
  404: 'not-found',
  408: 'timeout',
  410: 'expired',
  429: 'throttled',
};

const NETWORK_CAUSES: [code: RegExp, cause: string][] = [
  [/^ECONNREFUSED$/, 'the connection was refused'],
  [/^(ENOTFOUND|EAI_)/, 'DNS does not resolve its name'],
  [/^E(HOST|NET)(UNREACH|DOWN)$/, 'there is no route to it'],
  [/^ETIMEDOUT$/, 'the connection timed out'],
  [/^(ECONNRESET|EPIPE|ERR_STREAM_PREMATURE_CLOSE)$/, 'the connection was cut'],
  [/^CERT_HAS_EXPIRED$/, 'its certificate has expired'],
  [/^ERR_TLS_CERT_ALTNAME_INVALID$/, 'its certificate is for another name (see tls-server-name)'],
  [/^ERR_SSL_.*ALERT.*(CERTIFICATE|UNKNOWN_CA)/, 'it did not accept the client certificate'],
  [/CERT|^UNABLE_TO_VERIFY/, 'its certificate is not signed by a trusted authority'],
  [/^(EPROTO$|ERR_SSL_)/, 'the TLS handshake failed'],
  [/^(HPE_|Z_)/, 'its answer was malformed'],
];

export function parseStatus(body: string): Status | null {
  const parsed = jsonIn(body) as { kind?: unknown; message?: unknown } | null | undefined;
  return parsed?.kind === 'Status' && typeof parsed.message === 'string' ? (parsed as Status) : null;
}

/** `who` starts the sentence: "The API server at …". */
export function answerError(who: string, status: number, body: string, retryAfter?: string): ApiError {
  const parsed = parseStatus(body);
  const kind = KIND_BY_STATUS[status] ?? (status >= 400 && status < 500 ? 'bad-request' : 'server');
  const seconds = Number(retryAfter ?? parsed?.details?.retryAfterSeconds);
  const retryAfterMs = seconds >= 0 ? Math.min(seconds, MAX_RETRY_AFTER_SECONDS) * 1000 : null;
  const outcome = describeAnswer(status, parsed?.message ?? body);
  return new ApiError(kind, `${who} ${outcome}.`, { status, retryAfterMs });
}

function describeAnswer(status: number, text: string): string {
  if (status === 401) return 'rejected the credentials (401)';
  if (status >= 300 && status < 400)
    return `answered with a redirect (${status}), which whyz does not follow`;
  const isGatewayPage = text.trimStart().startsWith('<');
  const detail = isGatewayPage ? '' : quotable(text);
  return detail ? `answered ${status}: ${detail}` : `answered ${status}`;
}

export function networkError(address: string, error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  const code = codeOf(error);
  const cause = NETWORK_CAUSES.find(([pattern]) => pattern.test(code))?.[1] ?? plainCause(error);
  const kind = code === 'ETIMEDOUT' ? 'timeout' : 'network';
  return new ApiError(kind, `Cannot reach the API server at ${address}: ${cause}.`);
}

function plainCause(error: unknown): string {
  return quotable(reasonOf(error)).replace(/^Bad response: (\d+)$/, 'the proxy answered $1');
}
