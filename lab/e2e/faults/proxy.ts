import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import {
  createSecureServer,
  type Http2ServerRequest,
  type Http2ServerResponse,
  type Http2Session,
} from 'node:http2';
import { Agent, request as send } from 'node:https';
import type { AddressInfo } from 'node:net';
import { API_SERVER, pkiPath } from '../../cluster/layout';

export interface Exchange {
  /** The last segment of the path, such as `pods` or `log`. */
  resource: string;
  /** A rule may change these two before the request is passed on. */
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  isWatch: boolean;
  at: number;
  response: Http2ServerResponse;
}

type Match = (exchange: Exchange) => boolean;

export function watchOf(resource: string): Match {
  return (exchange) => exchange.isWatch && exchange.resource === resource;
}

export function statusOf(code: number, reason: string): object {
  return { kind: 'Status', apiVersion: 'v1', status: 'Failure', code, reason, message: reason };
}

/** Answers in the API server's place. Returns true, as a rule that has done so must. */
export function refuse({ response }: Exchange, code: number, reason: string, headers: object = {}): true {
  response.writeHead(code, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify(statusOf(code, reason)));
  return true;
}

/** Without an error, the reset would look like a clean end. */
export function breakOff(response: Http2ServerResponse): void {
  response.stream.destroy(new Error('cut'));
}

function endToEnd(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  const isOfHop = /^(?::|connection$|keep-alive$|transfer-encoding$)/;
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !isOfHop.test(name)));
}

/** Stands on loopback between whyz and the lab's API server, and breaks what it is told to. It speaks only HTTP/2 to whyz. */
export class FaultProxy {
  readonly seen: Exchange[] = [];
  /** Sees each new request first. True keeps it from the API server. */
  rule: Match = () => false;
  private readonly open = new Map<Exchange, () => void>();
  private readonly sessions = new Set<Http2Session>();
  private readonly dead = new WeakSet<Http2Session>();
  private readonly agent = new Agent({ keepAlive: true, ca: readFileSync(pkiPath('ca.crt')) });
  private readonly server = createSecureServer(
    { cert: readFileSync(pkiPath('server.crt')), key: readFileSync(pkiPath('server.key')) },
    (request, response) => this.handle(request, response),
  );

  /** Resolves with its address. */
  async start(): Promise<string> {
    this.server.on('session', (session) => {
      this.sessions.add(session);
      session.once('close', () => this.sessions.delete(session));
    });
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return `https://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** The matching answers that are under way say no more, and stay open. */
  silence(matches: Match): Exchange[] {
    const hit = [...this.open].filter(([exchange]) => matches(exchange));
    if (hit.length === 0) throw new Error('No such request is open.');
    for (const [, detach] of hit) detach();
    return hit.map(([exchange]) => exchange);
  }

  cut(matches: Match): void {
    for (const { response } of this.silence(matches)) breakOff(response);
  }

  /** Every present connection, idle ones too, swallows whatever it is sent from now on. */
  deadenAll(): void {
    this.silence(() => true);
    for (const session of this.sessions) this.dead.add(session);
  }

  stop(): void {
    this.server.close();
    for (const session of this.sessions) session.destroy();
    this.agent.destroy();
  }

  private handle(request: Http2ServerRequest, response: Http2ServerResponse): void {
    const { session } = request.stream;
    if (!session || this.dead.has(session)) return;
    const url = new URL(API_SERVER);
    const [path = '', search = ''] = (request.url ?? '').split('?');
    const query = new URLSearchParams(search);
    const resource = path.split('/').at(-1) ?? '';
    const headers = { ...endToEnd(request.headers), host: url.host };
    const exchange = { resource, query, headers, isWatch: query.has('watch'), at: Date.now(), response };
    this.seen.push(exchange);
    if (this.rule(exchange)) return;

    const upstream = send(url, { path: `${path}?${query.toString()}`, headers, agent: this.agent });
    let answer: IncomingMessage | undefined;
    const fail = (): void => void (this.open.has(exchange) && breakOff(response));
    const detach = (): void => {
      this.open.delete(exchange);
      answer?.unpipe(response);
      if (!answer?.complete) upstream.destroy();
    };
    this.open.set(exchange, detach);
    response.once('close', detach);
    upstream.on('error', fail).on('response', (incoming) => {
      answer = incoming.on('error', fail);
      response.writeHead(answer.statusCode ?? 502, endToEnd(answer.headers));
      answer.pipe(response);
    });
    upstream.end();
  }
}
