import type { IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { text as readText } from 'node:stream/consumers';
import { jsonIn } from '../../lib/parse/json';
import { API_SERVER, tlsOf } from './layout';

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function isNotFound(error: unknown): boolean {
  return error instanceof ApiError && error.status === 404;
}

/** Plain JSON requests as the administrator: far cheaper than starting kubectl. Times stay strings. */
export class ApiClient {
  private readonly agent = new Agent({ keepAlive: true, maxSockets: 16, ...tlsOf('admin') });

  async get<T>(path: string): Promise<T> {
    return JSON.parse(await this.text('GET', path)) as T;
  }

  async create<T>(path: string, object: object): Promise<T> {
    return JSON.parse(await this.text('POST', path, object)) as T;
  }

  /** A strategic merge: conditions merge by type, and null removes a field. */
  async patch(path: string, patch: object): Promise<void> {
    await this.text('PATCH', path, patch);
  }

  async text(method: string, path: string, body?: object): Promise<string> {
    return readText(await this.open(method, path, body));
  }

  async open(method: string, path: string, body?: object): Promise<IncomingMessage> {
    const payload = body ? JSON.stringify(body) : '';
    const headers = {
      'content-type': method === 'PATCH' ? 'application/strategic-merge-patch+json' : 'application/json',
      'content-length': Buffer.byteLength(payload),
    };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(API_SERVER + path, { method, headers, agent: this.agent }, resolve)
        .on('error', reject)
        .end(payload);
    });
    const status = response.statusCode ?? 500;
    if (status >= 300) throw new ApiError(status, statusMessage(await readText(response)));
    return response;
  }
}

function statusMessage(body: string): string {
  return (jsonIn(body) as { message?: string } | null | undefined)?.message ?? body;
}
