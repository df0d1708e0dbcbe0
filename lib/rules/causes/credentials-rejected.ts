import { describe, isStaticPod } from '../kit/commands';
import { endpointIn, isApiServer } from '../kit/endpoint';
import { blame } from '../kit/quote';
import { anyOf, capture, firstWording, httpStatus } from '../kit/wording';
import type { CauseRule, Diagnosis } from '../rule';
import type { Attempt } from '../../attempt/attempt';
import { isAnonymous } from '../kit/denial';
import type { Statement } from '../kit/statement';

/** The codes of identity providers and clouds, which are what one searches for. */
const errorCode = anyOf(
  /AADSTS\d{4,8}|\binvalid_(?:client|grant|token)\b|unauthorized_client|InvalidClientTokenId|InvalidAccessKeyId|SignatureDoesNotMatch/,
  /\bExpiredToken|InvalidIdentityToken|UnrecognizedClient|\bAuthFailure|AuthorizationFailed|UnauthorizedOperation|InvalidAuthenticationToken/,
  /\bAccessDenied(?:Exception(?!: \/))?\b|WRONGPASS|\bNOAUTH\b|ACCESS_REFUSED|ORA-01017|NoCredentialProviders|\b28P01\b/,
);
const secret = String.raw`(?:credentials?|(?:api|access|licen[cs]e)[ _-]?(?:key|token)|token|password|client secret|JWT)\b`;

const rejected = 'Its credentials were rejected';
const renew =
  'Check that the credential is current and meant for this server, then replace it and restart the pod.';

const wordings = [
  {
    pattern: anyOf(
      /NoCredentialProviders|NoCredentialsError|(?:unable to|could not|failed to) (?:locate|load|find|retrieve|refresh) (?:default |cached |AWS )?credentials/,
      /DefaultCredentialsError|DefaultAzureCredential|error getting credentials|no valid credential sources|out of valid credentials|Identity not found/,
    ),
    lead: 'It got no credentials',
    advice: 'Bind its service account to a cloud identity, or mount the Secret that holds its keys.',
    loose: true,
  },
  { pattern: errorCode, lead: rejected, advice: renew },
  {
    pattern: anyOf(
      /Code: 40[013]\. Errors|permission denied \(publickey|unable to authenticate|asked for the client to provide credentials|must be logged in/,
      /authentication (?:failed|failure|error|required)|(?:failed to|could not|cannot) authenticate|Authentication(?:Exception|Error|Failed)|Access denied for user|Login failed/,
      /code = Unauthenticated|\bUNAUTHENTICATED\b|Authorization Violation|bad credentials|not authorized to perform|user ?name or password|no pg_hba\.conf entry/,
      httpStatus('401', 'Unauthori[sz]ed'),
      /\bUnauthorized\b|APIUnauthorizedError/,
    ),
    lead: rejected,
    advice: renew,
  },
  {
    pattern: anyOf(
      new RegExp(String.raw`\b(?:invalid|expired|incorrect|wrong|revoked) (?:[a-z]{1,15} )?${secret}`),
      new RegExp(
        String.raw`${secret} (?:is |are |was |were |has |have )?(?:been )?(?:expired|invalid|revoked|rejected|incorrect|not valid|could not be verified)`,
      ),
    ),
    lead: rejected,
    advice: renew,
    loose: true,
  },
  {
    pattern: anyOf(
      httpStatus('403', 'Forbidden'),
      /code = PermissionDenied|PERMISSION_DENIED|insufficient authentication scopes|permission denied (?:for|to) (?:table|schema|database|relation|create)|ACL not found/,
      /(?:vault|\/v1\/auth\/)[^\n/]{0,100}(?:log ?in|token|auth)[^\n/]{0,100}permission denied/,
    ),
    lead: 'A server refused its identity',
    advice: 'Grant that identity the access it asks for, or give it the right one.',
    loose: true,
  },
];

/** A parser's token, a local file, or an admission check. */
const otherRoot =
  /file\.AccessDenied|yaml: |syntax ?error|unexpected token|no such file|(?:open|stat|mkdir) \S{1,300} permission denied|is forbidden|denied the request/i;

/** Whatever is granted to that user is granted to everyone who can reach the API server. */
function sentNone(error: Statement, attempt: Attempt): Diagnosis {
  const text = isStaticPod(attempt)
    ? 'Give it a kubeconfig with a valid client certificate. Grant system:anonymous nothing.'
    : 'Mount its service account’s token, and check that its client or kubeconfig sends it. Grant system:anonymous nothing.';
  return blame(error, {
    lead: 'It sends the API server no credentials',
    words: 'system:anonymous',
    subject: 'system:anonymous',
    stated: true,
    nextSteps: [text, describe(attempt, 'See what it is given:')],
  });
}

export const credentialsRejected: CauseRule = {
  id: 'credentials-rejected',
  label: 'Credentials rejected',
  meaning: 'A server does not accept its identity, or it found no credentials to present.',
  signs:
    'A 401, a failed login, an expired token, a cloud’s error code, or a 403 from anything but the API server.',
  fix: 'Replace the credential and restart the pod, or bind its service account to the right cloud identity or Vault role.',
  traits: { mayClearWithinMs: 90_000 },
  fromError(error, attempt): Diagnosis | null {
    const { text } = error;
    if (isAnonymous(text)) return sentNone(error, attempt);
    const found = firstWording(text, wordings);
    if (!found || otherRoot.test(text)) return null;
    const apiServer = isApiServer(text) || /provide credentials|must be logged in/.test(text);
    if (apiServer && /403|forbidden/i.test(found.words)) return null;
    const server = apiServer ? 'the API server' : endpointIn(text);
    const code = /AADSTS\d{4,8}/.exec(text)?.[0] ?? errorCode.exec(text)?.[0];
    const vaultPath = capture(text, /\/v1\/(auth\/[\w/-]{1,100})/);
    const advice = isStaticPod(attempt)
      ? 'It is a static pod: renew the kubeconfig or the key file that it is given on its node.'
      : apiServer
        ? 'Recreate the pod for a new token. If that fails too, check its service account, any kubeconfig it is given, and the nodes’ clocks.'
        : vaultPath
          ? `Check that the Vault role at ${vaultPath} is bound to this service account and namespace, and that Vault can review its token.`
          : found.advice;
    return blame(error, {
      lead: `${found.lead}${server ? ` (${server})` : ''}`,
      words: code ?? found.words,
      subject: [code, vaultPath, server].filter(Boolean).join(' at ') || null,
      stated: !found.loose,
      nextSteps: [advice, describe(attempt, 'See which service account and Secrets it is given:')],
    });
  },
};
