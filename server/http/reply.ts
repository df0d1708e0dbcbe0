import { STATUS_CODES, type ServerResponse } from 'node:http';
import { pipeline, Readable, type Duplex } from 'node:stream';
import type { Refusal } from '../auth/refusal';

export interface Reply {
  status: number;
  type: string;
  body: string | Buffer | Readable;
  headers?: Record<string, string>;
}

const defaultHeaders = {
  'Cache-Control': 'no-store',
  'Content-Security-Policy': "default-src 'none'; frame-ancestors 'none'",
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Permissions-Policy': 'camera=(), geolocation=(), microphone=(), payment=(), usb=()',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  'X-Frame-Options': 'DENY',
};

export function textReply(status: number, text: string): Reply {
  return { status, type: 'text/plain; charset=utf-8', body: `${text}\n` };
}

export function jsonReply(status: number, value: unknown): Reply {
  return { status, type: 'application/json; charset=utf-8', body: JSON.stringify(value) };
}

const refusalHeaders: Partial<Record<Refusal['status'], Record<string, string>>> = {
  401: { 'WWW-Authenticate': 'Bearer' },
  // Or Node would read the whole body, to reach the next request.
  413: { Connection: 'close' },
  429: { 'Retry-After': '1' },
  503: { 'Retry-After': '5' },
};

export function refusalReply({ status, message }: Refusal): Reply {
  return { ...jsonReply(status, { error: message }), headers: refusalHeaders[status] };
}

function headersOf({ type, body, headers }: Reply): Record<string, string | number> {
  const length = body instanceof Readable ? null : { 'Content-Length': Buffer.byteLength(body) };
  return { ...defaultHeaders, ...headers, 'Content-Type': type, ...length };
}

export function send(response: ServerResponse, reply: Reply): void {
  const { body } = reply;
  response.writeHead(reply.status, headersOf(reply));
  if (!(body instanceof Readable)) response.end(body);
  else if (response.req.method === 'HEAD') response.end(() => body.destroy());
  // A failure breaks the connection, so that a part cannot pass for the whole.
  else pipeline(body, response, () => undefined);
}

/** For a request to upgrade, which has a bare socket and no response. */
export function sendAndHangUp(socket: Duplex, reply: Reply): void {
  const headers = Object.entries({ ...headersOf(reply), Connection: 'close' });
  const status = `HTTP/1.1 ${reply.status} ${STATUS_CODES[reply.status]}`;
  const lines = [
    status,
    ...headers.map((header) => header.join(': ')),
    '',
    typeof reply.body === 'string' ? reply.body : '',
  ];
  socket.end(lines.join('\r\n'), () => socket.destroy());
}
