import { addAbortSignal, PassThrough, type Readable } from 'node:stream';
import type { V1ObjectMeta } from '@kubernetes/client-node';
import type { Raw } from '../../../lib/kube/raw';
import type { ApiRequest, ClusterClient } from '../../cluster/contracts';
import type { ApiError } from '../../cluster/errors';
import { at } from './objects';

interface Stored {
  metadata?: Raw<V1ObjectMeta>;
  involvedObject?: Record<string, string>;
}

/** An API server and a kubelet in memory. It honours namespaces and selection by name or subject, but not by label. */
export class FakeCluster implements ClusterClient {
  readonly name = 'test';
  readonly inCluster = false;
  readonly requests: ApiRequest[] = [];
  readonly streams = new Map<PassThrough, ApiRequest>();
  /** By the last segment of the path. */
  readonly failures = new Map<string, ApiError>();
  /** Fixed answers, by path. */
  readonly documents = new Map<string, unknown>();
  /** What the kubelet serves, whatever the pod's status says. */
  logs = { current: [] as string[], previous: [] as string[] };
  /** What the kubelet says as it ends each followed log at once. */
  endsFollowingWith: string | null = null;
  private readonly objects = new Map<string, { resource: string; object: Stored }>();
  private version = 0;

  /** `silently` changes what lists return without telling the watches, as when they lag. */
  put<Item extends Stored>(resource: string, item: Item, { silently = false } = {}): void {
    const object = { ...item, metadata: { ...item.metadata, resourceVersion: String(++this.version) } };
    this.objects.set(`${resource}/${item.metadata?.uid}`, { resource, object });
    if (!silently) this.announce('MODIFIED', resource, object);
  }

  remove(resource: string, item: Stored): void {
    this.objects.delete(`${resource}/${item.metadata?.uid}`);
    this.announce('DELETED', resource, item);
  }

  write(seconds: number, ...texts: string[]): void {
    const lines = texts.map((text) => `${at(seconds)} ${text}`);
    this.logs.current.push(...lines);
    for (const stream of this.followers()) stream.write(lines.map((line) => `${line}\n`).join(''));
  }

  followers(): PassThrough[] {
    return [...this.streams].filter(([, { query }]) => query?.follow).map(([stream]) => stream);
  }

  async json<Body>(request: ApiRequest): Promise<Body> {
    await this.admit(request);
    if (this.documents.has(request.path)) return this.documents.get(request.path) as Body;
    const items = [...this.objects.values()]
      .filter(({ resource, object }) => matches(request, resource, object))
      .map(({ object }) => object);
    return { metadata: { resourceVersion: String(this.version) }, items } as Body;
  }

  async stream(request: ApiRequest): Promise<Readable> {
    await this.admit(request);
    const stream = addAbortSignal(request.signal, new PassThrough());
    this.streams.set(stream, request);
    stream.on('close', () => this.streams.delete(stream)).on('error', () => {});
    if (request.query?.watch) return stream;
    stream.write(this.logFor(request));
    if (!request.query?.follow) stream.end();
    else if (this.endsFollowingWith !== null) stream.end(this.endsFollowingWith);
    return stream;
  }

  private admit(request: ApiRequest): Promise<void> {
    this.requests.push(request);
    const failure = this.failures.get(request.path.split('/').at(-1) ?? '');
    return failure ? Promise.reject(failure) : Promise.resolve();
  }

  private logFor({ query = {} }: ApiRequest): Buffer {
    const since = Date.parse(query.sinceTime ?? '');
    const lines = this.logs[query.previous ? 'previous' : 'current']
      .slice(-Number(query.tailLines ?? Infinity))
      .filter((line) => !(Date.parse(line.split(' ', 1)[0] ?? '') < since));
    return Buffer.from(lines.map((line) => `${line}\n`).join('')).subarray(
      0,
      Number(query.limitBytes ?? Infinity),
    );
  }

  private announce(type: string, resource: string, object: Stored): void {
    for (const [stream, request] of this.streams) {
      if (matches(request, resource, object)) stream.write(`${JSON.stringify({ type, object })}\n`);
    }
  }
}

function matches({ path, query }: ApiRequest, resource: string, object: Stored): boolean {
  const { metadata, involvedObject } = object;
  const subjectTerms = [...(query?.fieldSelector ?? '').matchAll(/involvedObject\.(kind|name)(!?=)([^,]*)/g)];
  const namespace = /\/namespaces\/([^/]+)/.exec(path)?.[1];
  const name = /^metadata\.name=(.*)/.exec(query?.fieldSelector ?? '')?.[1];
  return (
    path.endsWith(`/${resource}`) &&
    (namespace === undefined || namespace === metadata?.namespace) &&
    subjectTerms.every(
      ([, field = '', sign, value]) => (involvedObject?.[field] === value) === (sign === '='),
    ) &&
    (name === undefined || name === metadata?.name)
  );
}
