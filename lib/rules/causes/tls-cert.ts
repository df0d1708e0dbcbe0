import { isStaticPod, kubectl } from '../kit/commands';
import { endpointIn } from '../kit/endpoint';
import { pathIn } from '../kit/names';
import { unreachableIn } from '../kit/network';
import { blame } from '../kit/quote';
import { anyOf, capture, firstWording } from '../kit/wording';
import type { Advice, CauseRule, Diagnosis } from '../rule';

const keyFile = String.raw`(?:\.(?:crt|pem|key|cert?|jks|p12|pfx)\b|(?:key|trust)store\b|/(?:[\w-]{1,30}-)?(?:certs?|tls|pki|ssl)\b)`;
const absent = String.raw`(?:no such file|not found|does(?: not|n't) exist|ENOENT|is empty|is a directory|NoSuchFile|FileNotFound|(?:not|n't) find)`;
const material = String.raw`(?:\b(?:certificates?|certs?|key ?pair|CA bundle|caBundle|root CA|(?:key|trust) ?store)\b|\bTLS (?:secret|key))`;

const wordings = [
  {
    pattern:
      /certificate (?:has |is )?(?:expired|(?:is )?not yet valid)|expired certificate|CERT_HAS_EXPIRED|CERT_NOT_YET_VALID|Certificate(?:Expired|NotYetValid)|validity check failed|certificate: (?:Expired|NotValidYet)/i,
    lead: 'A certificate is out of date',
    advice: 'Renew the certificate. If its dates look right, check the node’s clock.',
  },
  {
    pattern: anyOf(
      /certificate is (?:not )?valid for|cannot validate certificate for|legacy Common Name|ALTNAME_INVALID|NotValidForName/,
      /(?:hostname|IP address) mismatch|No subject alternative|No name matching|Hostname \S{1,253} (?:not verified|doesn't match)|does not match certificate/,
    ),
    lead: 'A certificate is for another name',
    advice:
      'Connect by a name that the certificate lists, or reissue it with this name among its alternative names.',
  },
  {
    pattern: anyOf(
      /signed by unknown authority|PKIX path|unable to find valid certification path|self[- _]signed[ _]cert(?:ificate in|_in)|UnknownIssuer/,
      /unable[ _]to[ _](?:get[ _](?:local )?issuer|verify[ _](?:the first|leaf))|certificate verify failed|SELF_SIGNED_CERT|: self[- ]signed certificate$/,
    ),
    lead: 'A certificate is not trusted',
    advice:
      'Give it the CA that signed the server’s certificate, or reissue the certificate so that it passes verification.',
  },
  {
    pattern: anyOf(
      /(?:find any|decode|parse|no valid|invalid) PEM|PEM (?:data|lib|routines)|private key does not match|key values mismatch|malformed certificate/,
      /not contain any valid .{0,20}certificates|keystore (?:password was incorrect|was tampered)|Invalid keystore format|trustAnchors parameter|InvalidKeySpec|tls: failed to parse/,
    ),
    lead: 'A certificate or key is not usable',
    advice:
      'Check that the Secret holds a PEM certificate and its matching key, neither empty nor encoded twice.',
  },
  {
    pattern: new RegExp(String.raw`${keyFile}[^\n]{0,80}?${absent}|${absent}[^\n]{0,200}?${keyFile}`, 'i'),
    lead: 'A certificate or key is missing',
    advice:
      'Mount the Secret that holds it at that path, and check that its issuer has filled it. If it serves no webhook, turn that off.',
  },
  {
    pattern: anyOf(
      /\bx509: |\btls: (?!use of closed)[a-z]|SSL(?:Handshake|PeerUnverified|CertVerification)|CertificateException|CertPathValidator|ERR_(?:TLS|SSL|OSSL)_/,
      /\[SSL[:\]]|SSL routines|SSLError|invalid peer certificate|InvalidCertificate|bad[ _]certificate\b|HTTP response to HTTPS client|Received fatal alert|SSL certificate problem/,
    ),
    lead: 'TLS failed',
    advice:
      'Check that both ends speak TLS on that port, and that each trusts the certificate which the other presents.',
  },
  {
    pattern: anyOf(
      new RegExp(
        String.raw`(?:failed|unable|cannot|could not|couldn't|error)(?: to)? (?:load|read|pars|verif|find)\w{0,4} (?:[\w-]{1,30} ){0,3}${material}`,
      ),
      new RegExp(
        String.raw`${material}[^\n]{0,60}?(?:${absent}|not (?:ready|available|mounted|valid)|missing|invalid)`,
      ),
      new RegExp(String.raw`(?:missing|invalid|\bno|timed out waiting for) (?:[\w-]{1,30} ){0,2}${material}`),
      /secrets? "[\w.-]{0,200}(?:tls|cert)[\w.-]{0,60}" not found/,
    ),
    lead: 'It has no usable certificate',
    advice:
      'Check that the certificate has been issued, and that its Secret is mounted where the process looks.',
    loose: true,
  },
];

/** Roots that a TLS layer only passes on. */
const otherRoot =
  /permission denied|EACCES|AccessDeniedException|read-only file system|operation not permitted|TLS handshake error from \S{1,60} (?:EOF|read)/i;
const otherLooseRoot = /dial tcp|connection refused|no such host|unauthorized|forbidden|flag/i;

/** A static pod can mount no Secret. */
function onItsNode(advice: string, file: string | null): Advice[] {
  const check = `It is a static pod, so check ${file ?? 'its certificates'} on its node, and the hostPath volume in its manifest there.`;
  return [!advice.includes('Secret') && advice, check];
}

export const tlsCert: CauseRule = {
  id: 'tls-cert',
  label: 'Certificate problem',
  meaning: 'A certificate or key is missing, unusable, out of date, untrusted or for another name.',
  signs:
    'An `x509`, PKIX, OpenSSL or handshake error, or a certificate file that cannot be found or parsed. A failed handshake from a client that calls the process counts only if the process has no certificate.',
  fix: 'Mount the Secret where the process looks, and check that its issuer has filled it. Otherwise renew the certificate, add the name to it, or give the client the right CA.',
  traits: { mayClearWithinMs: 90_000 },
  fromError(error, attempt): Diagnosis | null {
    const { text } = error;
    const found = firstWording(text, wordings);
    if (!found || otherRoot.test(text)) return null;
    // An author's guess about certificates does not outweigh the error that it wraps.
    if (found.loose && (otherLooseRoot.test(text) || unreachableIn(error)?.stated)) return null;
    const file = pathIn(text, found.words);
    const subject = found.lead.includes(' key ') ? (file ?? endpointIn(text)) : (endpointIn(text) ?? file);
    const secret = capture(
      text,
      /secrets?["']?[ =:]{1,2}["'](?:[a-z\d-]{1,63}\/)?([a-z\d][a-z\d.-]{0,252})/i,
    );
    return blame(error, {
      lead: `${found.lead}${subject ? ` (${subject})` : ''}`,
      words: found.words,
      subject: subject ?? secret,
      stated: !found.loose,
      nextSteps: isStaticPod(attempt, text)
        ? onItsNode(found.advice, file)
        : [
            found.advice,
            secret
              ? {
                  text: 'See what its Secret holds:',
                  command: kubectl(attempt, 'describe', 'secret', secret),
                }
              : {
                  text: 'See which certificates are there:',
                  command: kubectl(attempt, 'get', 'secrets', '--field-selector=type=kubernetes.io/tls'),
                },
          ],
    });
  },
};
