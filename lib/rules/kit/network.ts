import { endpointIn, isApiServer } from './endpoint';
import type { Statement } from './statement';
import { anyOf, firstWording, httpStatus } from './wording';

export type NetworkFault =
  'dns' | 'refused' | 'route' | 'timeout' | 'dropped' | 'unavailable' | 'unspecified';

/** `vague` words are also used of things that are no connection, so they need a peer beside them. */
const wordings: { fault: NetworkFault; pattern: RegExp; vague?: true }[] = [
  {
    fault: 'dns',
    pattern: anyOf(
      /no such host|server misbehaving|\blookup [\w.-]{1,253}(?: on \S{1,60})?: |UnknownHostException|ENOTFOUND\b(?<!\wENOTFOUND)|EAI_AGAIN/,
      /name or service not known|failure in name resolution|nodename nor servname|no address associated with|name does not resolve/,
      /could not (?:resolve|translate) host|failed to lookup address|dns error|NameResolutionError|gaierror|NXDOMAIN|SERVFAIL/,
      /produced zero addresses|name resolver error|DNS resolution failed|No resolvable bootstrap urls|UnresolvedAddressException|unknown host/,
    ),
  },
  {
    fault: 'refused',
    pattern: anyOf(
      /connection ?refused|ECONNREFUSED|Connect call failed|server \S{1,260} was refused|actively refused/,
      /connect: no such file or directory|connect ENOENT/,
    ),
  },
  {
    fault: 'route',
    pattern:
      /no ?route ?to ?host|(?:network|host) (?:is )?unreachable|E(?:HOST|NET)UNREACH|host is down|connect: cannot assign requested/i,
  },
  {
    fault: 'timeout',
    pattern: anyOf(
      /i\/o timeout|TLS handshake timeout|Client\.Timeout|timeout awaiting response headers|ETIMEDOUT|while waiting for connection/,
      /(?:connect(?:ion)?|read|dial|handshake)(?: attempt)? (?:has )?timed? ?out|(?:Connect|Socket|Read|ServerSelection)Timeout(?:Error|Exception|\b(?![=:] ?\d))/,
      /server selection (?:timeout|timed out|error)|code = DeadlineExceeded|DEADLINE_EXCEEDED|Timed out waiting for a node assignment/,
    ),
  },
  {
    fault: 'dropped',
    pattern:
      /connection reset|ECONNRESET|socket hang up|client connection lost|RemoteDisconnected|ServerDisconnected|server closed the connection|sent GOAWAY/i,
  },
  {
    fault: 'unspecified',
    pattern: anyOf(
      /code = Unavailable|(?:StatusCode\.|14 |Exception: |status: )UNAVAILABLE|failed to connect to all addresses|TRANSIENT_FAILURE|Still connecting to/,
      /(?:ec2imds|EC2Metadata|metadata (?:server|service))[^\n]{0,160}(?:deadline exceeded|timed out)/,
      /run out of available brokers|NoBrokersAvailable|Broker may not be available|all brokers are down|no servers available|no reachable servers/,
      /Communications link failure|database system is (?:starting up|shutting down)|no endpoints available for service|Vault is sealed/,
      // Go words a proxy's refusal to connect like this.
      /(?:Get|Post|Put) "https:[^"]{1,500}": Forbidden|Tunnel connection failed/,
      /Connection is not available, request timed out|Timeout expired while fetching topic metadata|Unable to acquire JDBC Connection/,
      /ConnectException|\bError\(Connect\b|\bConnectError\(|tcp connect error|error trying to connect|Failed to establish a new connection|cluster unreachable|no healthy upstream/,
      /(?:cannot|can't|could not|couldn't|unable to) (?:connect to|reach|contact) (?:the )?(?:host|server|docker daemon|mysql server)/,
    ),
  },
  {
    fault: 'unavailable',
    pattern: anyOf(
      httpStatus('50[234]', 'Bad Gateway|Service Unavailable|Gateway Time-?out'),
      /server is currently unable to handle the request|unable to return a response in the time allotted|etcdserver: (?:request timed out|no leader|leader changed)/,
      /server has received too many requests|apiserver (?:not ready|is shutting down)|an error on the server \(/,
    ),
  },
  {
    fault: 'timeout',
    pattern:
      /context deadline exceeded|deadline has elapsed|timed out(?! waiting for (?:the )?cache)|TimeoutE(?:rror|xception)/i,
    vague: true,
  },
  { fault: 'dropped', pattern: /: (?:unexpected )?EOF\b|broken pipe|connection closed/i, vague: true },
  { fault: 'unavailable', pattern: /service unavailable|bad gateway/i, vague: true },
];

const connecting =
  /(?:can ?not|can't|could not|couldn't|unable to|failed to|error|timed out|timeout)(?: while| trying to)? (?:connect(?:ing)?|reach|contact|dial(?:l?ing)?|ping)\b|(?:is|was|still) (?:not reachable|unreachable)|:\d{2,5} (?:never|did not|didn't|does not|is not) (?:answer|respond|c[oa]me up|bec[oa]me|reachable|available)|waiting for [^\n]{0,60}[a-z]:\d{2,5}\b|connection (?:to \S{1,260} )?failed/i;
/** The peer answered, or the fault is on this side. */
const otherRoot =
  /denied|not permitted|unauthori[sz]ed|forbidden|\b40[13]\b|auth(?:entication|orization)|password|credential|WRONGPASS|NOAUTH|invalid|missing|unsupported|unknown|not (?:set|exist)|no such file|too many/i;
const notAConnection =
  /caches? (?:to (?:be )?sync|did not sync)|Informer to sync|rate limiter|TLS handshake error from/i;

export interface Unreachable {
  fault: NetworkFault;
  words: string;
  endpoint: string | null;
  apiServer: boolean;
  /** The error itself names the peer and how the connection failed. */
  stated: boolean;
}

/** A wait that never ends is for the peer that the line before it was calling. */
function dialling(text: string, context: string): string | undefined {
  const before = context.split('\n').at(-1) ?? '';
  return endpointIn(before) && /\b(?:connect|dial)/i.test(before) ? text : undefined;
}

/** The connection that an error reports as failed, if it does. */
export function unreachableIn({ text, context, isEndlessWait }: Statement): Unreachable | null {
  const known = firstWording(text, wordings);
  const generic = otherRoot.test(text)
    ? undefined
    : (connecting.exec(text)?.[0] ?? (isEndlessWait ? dialling(text, context) : undefined));
  const own = endpointIn(text);
  // "invalid read timeout" is about a setting.
  if (known?.fault === 'timeout' && !own && /invalid|must be|\bflag\b|pars(?:e|ing)/i.test(text)) return null;
  const sure = known !== null && !known.vague;
  if (!sure) {
    const hasPeer = own !== null || /server (?:groups|version)/.test(text);
    if (notAConnection.test(text) || !(generic || (known && hasPeer))) return null;
  }
  // Without an address, the nearest line that has one says whom it was calling.
  const earlier = own
    ? undefined
    : context.split('\n').findLast((line) => !listens.test(line) && endpointIn(line));
  return {
    fault: known?.fault ?? 'unspecified',
    words: known?.words ?? generic ?? '',
    endpoint: own ?? (earlier ? endpointIn(earlier) : null),
    apiServer:
      isApiServer(text) || (earlier !== undefined && !/rpc error/.test(text) && isApiServer(earlier)),
    stated: sure && own !== null,
  };
}

const listens = /listen|serving|\bbind|metrics|health probe|throttling/i;

export const faultAdvice: Record<NetworkFault, string> = {
  dns: 'The name did not resolve: check its spelling and namespace, the cluster’s DNS, and the pod’s dnsPolicy.',
  refused: 'Nothing listens at that address: check that the server is up, and that the address is right.',
  route: 'The node has no route there: check the network plugin, kube-proxy and the node’s firewall.',
  timeout: 'No answer came: look for a NetworkPolicy, firewall or proxy in the way, or an overloaded server.',
  dropped:
    'The connection was cut: check any proxy or mesh sidecar in the path, and whether the server restarted.',
  unavailable: 'The server, or a proxy before it, answers that it cannot serve: check its own health.',
  unspecified: 'Check that the server is up, and that this pod has the right address for it.',
};
