import type { ContainerFact, Endpoint, Settings } from '../observations/facts';
import { flagValue } from '../parse/flags';
import { isLoopback, parseAddress, type ListenAddress } from './address';
import type { WatchedPod } from './pod';

export interface Candidate {
  endpoint: Endpoint;
  loopback: boolean;
  /** Nothing says that this path exists, so a 404 is no news about the pod. */
  guessed: boolean;
}

export interface EndpointSearch {
  pod: WatchedPod;
  container: ContainerFact;
  workloadSettings: Settings;
  /** Where the run's log says that it serves metrics. */
  loggedMetricsAddress: string | null;
  /** Where its framework serves them, unless told otherwise. */
  defaultMetricsPort?: number | null;
  /** What ServiceMonitors and PodMonitors name for this pod. */
  monitored?: Endpoint[];
}

const PROBE_FLAG = /^health(z|-probe)?-((bind|listen)-)?(addr|address|port)$/;
const METRICS_FLAG = /^(metrics|diagnostics|prometheus)-((bind|listen|serve)-)?(addr|address|port)$/;
const PPROF_ADDRESS_FLAG = /^(pprof|profiler|profiling)-((bind|listen)-)?(addr|address)$/;
const PPROF_PORT_FLAG = /^(pprof|profiler|profiling)-((bind|listen)-)?port$/;
/** A stray request would be logged as an error there. */
const OTHER_PROTOCOL = /webhook|admission|grpc|dns|sql|redis|\b(?:53|9443)\b/;
const MAX_CANDIDATES = 5;
const USUAL_TLS_PORTS = new Set([443, 8443]);

/** Where to ask for readiness, best first. */
export function readyzCandidates(search: EndpointSearch): Candidate[] {
  const { args, ports, probes } = search.container;
  const declared = search.pod.fact.settings.readyz ?? search.workloadSettings.readyz;
  if (declared && serves(search, declared.port)) return [candidate(search, declared)];
  if (probes.readiness?.http) return [candidate(search, probes.readiness.http)];

  const probe = probes.liveness?.http ?? probes.startup?.http;
  if (probe?.path === '/readyz') return [candidate(search, probe)];
  if (probe) return [guess(search, { ...probe, path: '/readyz' }), candidate(search, probe)];

  const plain =
    flagAddress(args, PROBE_FLAG) ?? ports.find(({ name }) => /health|probe|ready/.test(name ?? ''));
  const server = plain ?? securePort(args);
  if (!server) return [];
  const scheme = plain ? 'http' : 'https';
  return ['/readyz', '/healthz'].map((path) => guess(search, { scheme, port: server.port, path }));
}

/** Where to ask for metrics, best first; `off` when a flag disables them. */
export function metricsCandidates(search: EndpointSearch): Candidate[] | 'off' {
  const { pod, container } = search;
  const { args, ports } = container;
  const declared = pod.fact.settings.metrics ?? search.workloadSettings.metrics;
  if (declared) return serves(search, declared.port) ? [candidate(search, declared)] : [];
  if (flagValue(args, METRICS_FLAG) === '0') return 'off';

  if (proxyIn(container)) return [];

  const bound = flagAddress(args, METRICS_FLAG) ?? parseAddress(search.loggedMetricsAddress ?? '');
  const announced = [pod.scrape ?? [], search.monitored ?? []]
    .flat()
    .filter(({ port }) => serves(search, port));
  const proxies = pod.fact.containers.flatMap((each) => proxyIn(each) ?? []);
  const proxied = proxies.filter(({ upstream }) => serves(search, upstream));
  const named = ports.filter(({ name }) => /metrics|prom/.test(name ?? ''));
  const known = [
    ...proxied.map(({ endpoint }) => endpoint),
    ...(bound ? [announced.find(({ port }) => port === bound.port) ?? metricsOn(bound.port, args)] : []),
    ...announced,
    ...named.map(({ port, name }) => metricsOn(port, args, name)),
  ].map((endpoint) => candidate(search, endpoint));
  const upstreams = proxied.map(({ upstream }) => ({
    ...candidate(search, metricsOn(upstream, args)),
    loopback: true,
  }));
  const all = [...known, ...upstreams, ...(bound ? [] : metricsGuesses(search, known.length > 0))];
  return all
    .filter(
      ({ endpoint }, index) => all.findIndex((other) => other.endpoint.port === endpoint.port) === index,
    )
    .slice(0, MAX_CANDIDATES);
}

function metricsGuesses(search: EndpointSearch, hasBetter: boolean): Candidate[] {
  const { args, ports, probes } = search.container;
  const [secure, usual] = [securePort(args), search.defaultMetricsPort];
  const likely: Endpoint[] = [
    ...(secure ? [{ scheme: 'https', port: secure.port, path: '/metrics' } as const] : []),
    ...(usual && serves(search, usual) ? [metricsOn(usual, args)] : []),
  ];
  if (hasBetter || likely.length > 0 || !isPrimary(search)) return likely.map((each) => guess(search, each));
  // Many servers put their health checks and their metrics on one port.
  const probe = probes.readiness?.http ?? probes.liveness?.http ?? probes.startup?.http;
  const [sole, second] = ports.filter(({ port }) => port !== probe?.port);
  const mayServe = sole && !second && !OTHER_PROTOCOL.test(`${sole.name} ${sole.port}`);
  return [
    ...(mayServe ? [metricsOn(sole.port, args, sole.name)] : []),
    ...(probe ? [{ ...probe, path: '/metrics' }] : []),
  ].map((each) => guess(search, each));
}

/** A container that guards another's port, as kube-rbac-proxy does. */
export function proxyIn({ args }: ContainerFact): { endpoint: Endpoint; upstream: number } | null {
  const upstream = flagAddress(args, /^upstream$/);
  const secure = flagAddress(args, /^secure-listen-address$/);
  const port = (secure ?? flagAddress(args, /^insecure-listen-address$/))?.port;
  if (!upstream?.loopback || !port) return null;
  return { endpoint: { scheme: secure ? 'https' : 'http', port, path: '/metrics' }, upstream: upstream.port };
}

/** Where `/debug/pprof` is served. It is never guessed, since a dump is not free. */
export function pprofCandidate(search: EndpointSearch, loggedAddress: string | null): Candidate | null {
  const { args, ports } = search.container;
  const bound = pprofAddress(args) ?? parseAddress(loggedAddress ?? '');
  const declared = search.pod.fact.settings.pprof ?? search.workloadSettings.pprof;
  const port = (bound ?? ports.find(({ name }) => /pprof|^profil/.test(name ?? '')))?.port;
  const found: Endpoint | null = port === undefined ? null : { scheme: 'http', port, path: '/debug/pprof' };
  const endpoint = declared && (declared.port === port || serves(search, declared.port)) ? declared : found;
  if (!endpoint) return null;
  const known = candidate(search, endpoint);
  return bound?.port === endpoint.port && bound.loopback ? { ...known, loopback: true } : known;
}

export function isPrimary({ pod, container }: EndpointSearch): boolean {
  return container.name === pod.fact.primaryContainer;
}

/** Containers share their ports, so a pod-wide setting goes to the one that is known to use its port. */
function serves(search: EndpointSearch, port: number): boolean {
  const user = search.pod.fact.containers.find(
    ({ role, ports, probes, args }) =>
      role !== 'init' &&
      [
        ...ports,
        ...[probes.readiness, probes.liveness, probes.startup].map((probe) => probe?.http),
        ...boundAddresses(args),
      ].some((used) => used?.port === port),
  );
  return user ? user.name === search.container.name : isPrimary(search);
}

function candidate({ pod, container, loggedMetricsAddress }: EndpointSearch, endpoint: Endpoint): Candidate {
  const addresses = [...boundAddresses(container.args), parseAddress(loggedMetricsAddress ?? '')];
  const loopback =
    pod.loopbackPorts.includes(endpoint.port) ||
    addresses.some((address) => address?.port === endpoint.port && address.loopback);
  return { endpoint, loopback, guessed: false };
}

function guess(search: EndpointSearch, endpoint: Endpoint): Candidate {
  return { ...candidate(search, endpoint), guessed: true };
}

function metricsOn(port: number, args: string[], portName: string | null = null): Endpoint {
  const flag = flagValue(args, ['metrics-secure']);
  const usual = USUAL_TLS_PORTS.has(port) || /https/.test(portName ?? '');
  const secure = flag === null ? usual : !/^(false|f|0)$/i.test(flag);
  return { scheme: secure ? 'https' : 'http', port, path: '/metrics' };
}

function boundAddresses(args: string[]): (ListenAddress | null)[] {
  return [
    flagAddress(args, PROBE_FLAG),
    flagAddress(args, METRICS_FLAG),
    securePort(args),
    pprofAddress(args),
  ];
}

/** Some give the host and the port in two flags. */
function pprofAddress(args: string[]): ListenAddress | null {
  const port = flagAddress(args, PPROF_PORT_FLAG)?.port;
  if (port === undefined) return flagAddress(args, PPROF_ADDRESS_FLAG) ?? flagAddress(args, /^pprof$/);
  return { port, loopback: isLoopback(flagValue(args, PPROF_ADDRESS_FLAG) ?? '') };
}

function flagAddress(args: string[], flag: RegExp): ListenAddress | null {
  return parseAddress(flagValue(args, flag) ?? '');
}

function securePort(args: string[]): ListenAddress | null {
  const address = flagAddress(args, /^secure-port$/);
  return address && { port: address.port, loopback: isLoopback(flagValue(args, ['bind-address']) ?? '') };
}
