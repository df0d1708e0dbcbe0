import { phrase } from '../../frameworks/read/registry';
import { anyOf, capture } from './wording';

const host = String.raw`(?:\[[\da-f:.]{2,45}\]|[a-z\d][\w.-]{0,252})`;
const withHost = (source: string): RegExp => new RegExp(source.replace('(HOST', `(${host}`), 'i');

const socket = anyOf(/(?:unix:\/{0,2}|dial unix )(?=\/[^/])/, /[\s"'=](?=\/[\w./-]{1,200}\.sock(?:et)?\b)/);
const socketPath = new RegExp(String.raw`(?:${socket.source})(/[\w./-]{1,220})`, 'i');
const url = withHost(String.raw`\b[a-z]{2,12}://(?:[^\s/@]{1,200}@)?(HOST(?::\d{1,5})?)`);
const unresolved = [
  withHost(String.raw`\blookup (HOST)(?: on |: )`),
  withHost(String.raw`(?:UnknownHostException:|ENOTFOUND|EAI_AGAIN) (HOST)(?=$|[:,;\n]| [a-z]{1,20}[=:])`),
  withHost(String.raw`(?:resolve|translate|unknown) (?:host(?: ?name)?:? ["']?|["'])(HOST)`),
];
const dialled = [
  withHost(String.raw`(?:dial (?:tcp|udp)[46]? |->|\bE(?:CONN|TIMED|HOST|NET)[A-Z]{3,7} )(HOST:\d{1,5})`),
  // Java prints name/address:port.
  /\b([a-z][\w.-]{0,252})\/(?:[\d.]{7,15}|<unresolved>):\d/i,
];
const hostAndPort = [
  /host=['"]([^'"]{1,253})['"], port=(\d{1,5})/,
  /server at "([^"]{1,253})"(?: \([^)]{1,50}\))?, port (\d{1,5})/,
  /\('([\w.:-]{1,253})', (\d{1,5})\)/,
  /to ([\w.-]{1,253}) port (\d{1,5})/,
];
const anyAddress =
  /(?<![\w.:-])((?:\d{1,3}\.){3}\d{1,3}|\[[\da-f:]{2,45}\]|[a-z][\w.-]{1,252}):(\d{2,5})(?![\d:]\d)\b/gi;
const sourceLine = /\.(?:go|py|rs|java|[cm]?js|cc?)$|^(?:code|status|line|errno|pid)$|T\d\d$/i;

function addressIn(text: string): string | null {
  for (const pattern of hostAndPort) {
    const [, name, port] = pattern.exec(text) ?? [];
    if (name) return `${name}:${port}`;
  }
  return [...text.matchAll(anyAddress)].find(([, name = '']) => !sourceLine.test(name))?.[0] ?? null;
}

/** Whom the text was trying to reach: a socket, a name or an address. */
export function endpointIn(text: string): string | null {
  const path = capture(text, socketPath);
  if (path) return path;
  const missing = capture(text, ...unresolved);
  const named = capture(text, url);
  if (missing) return named?.startsWith(missing) ? named : missing;
  const address = capture(text, ...dialled);
  // A name says more than the address that it resolved to, but a proxy that does not answer is at fault itself.
  const called =
    text.includes('proxyconnect') || !named || address?.startsWith(named) ? (address ?? named) : named;
  return called ?? addressIn(text) ?? capture(text, /server on '([^']{1,253})'/, /\bhost=([\w.-]{1,253})/);
}

/** Calls that the API server passes on, and addresses that are never its own. */
const passedOn = anyOf(
  /failed calling (?:admission )?webhook|conversion webhook|error trying to reach service/,
  /169\.254\.169\.254|metadata\.google\.internal|:(?:2379|10250|10255)\b|dial unix|unix:\//,
);

const coreResources =
  'namespaces|nodes|pods|services|endpoints|configmaps|secrets|events|serviceaccounts|persistentvolume|watch';
const apiServerSigns = anyOf(
  new RegExp(String.raw`/api/v1/(?:${coreResources})`),
  /\/apis\/[a-z][\w.-]{0,252}\/v\d|\/apis\/?(?=["'?\s:]|$)|\/openapi\/v[23]/,
  /(?::443|:6443|:8443|port=443\).{0,60} )\/(?:api(?:\/v1)?|version|healthz|readyz|livez)\/?(?=["'?\s:]|$)/,
  /https:\/\/[\w.-]{1,253}\/(?:api|version)\/?"/,
  /kubernetes\.default|\bkube-?api|:6443\b|port=6443|\.azmk8s\.io|\.(?:gr7|sk1|yl4)\.[\w-]{1,30}\.eks\./,
);
/** A stack or a message may name a Kubernetes client while the call went elsewhere. */
const apiServerWords = anyOf(
  phrase('apiClient'),
  /\bapi[ -]?server\b|(?:kubernetes|k8s) (?:api|cluster|server|client|version|master)/,
  /connect to the server:|connection to the server \S{1,260} was refused/,
);
/** The first address of a service range is the `kubernetes` Service. */
const serviceAddress = /\b(?:10|172|192|100|198)\.\d{1,3}\.\d{1,3}\.1(?:\]?:|', (?:port=)?)443\b|::1\]:443\b/;
const foreignUrl =
  /https?:\/\/[\w.-]{1,253}(?::\d{1,5})?\/(?!apis?\b|version|openapi|healthz|readyz|livez)\w/;
const otherService =
  /\b(?:postgres|mysql|redis|kafka|mongo|amqp|vault|consul|nats|elasticsearch|prometheus)(?:ql|db)?\b(?![.-])|jdbc:/i;

/** A Service's name, or a port that no API server uses unless it is forwarded. */
function isElsewhere(endpoint: string): boolean {
  return (
    /\.svc\b/.test(endpoint) ||
    (/:(?!\d{0,2}443\b)\d{2,5}\b/.test(endpoint) && !/localhost|127\.|\[::1\]/.test(endpoint))
  );
}

export function isApiServer(text: string): boolean {
  if (passedOn.test(text)) return false;
  if (serviceAddress.test(text)) return true;
  if (foreignUrl.test(text) && !/\/apis\/|\/api\/v1\/namespaces/.test(text)) return false;
  if (otherService.test(text) && !/\/apis?\/|Kubernetes|:6443/.test(text)) return false;
  return apiServerSigns.test(text) || (apiServerWords.test(text) && !isElsewhere(endpointIn(text) ?? ''));
}
