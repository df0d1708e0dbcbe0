import type { Attempt } from '../../attempt/attempt';
import type { Advice, Diagnosis } from '../rule';
import { requestedName, requestIn, type FailedRequest } from './api-request';
import { kubectl, onWorkload, step } from './commands';
import { isApiServer } from './endpoint';
import { ruleYaml } from './grant';
import { blame } from './quote';
import type { Statement } from './statement';
import { anyOf, capture, httpStatus } from './wording';

/** Only the API server's authorizer, or a check of its answers, says these. */
const stated = anyOf(
  /attempt(?:ing)? to grant (?:RBAC permissions|extra privileges)|cannot set (?:blockOwnerDeletion|an ownerRef)|cannot list all \w{1,60} in the cluster/,
  /User \\{0,8}["']?system:[\w:.@-]{1,300}\\{0,8}["']? cannot \w{1,30}|RBAC: (?:cluster)?role|does not allow access to the requested resource/,
  /(?:missing|insufficient|lacks?|lacking)(?: the)?(?: required| necessary)? RBAC|service ?account .{0,100}(?:not (?:allowed|permitted|authorized)|lacks|missing permission)/,
  /(?:no|missing|lacks?|not have|insufficient) (?:the )?(?:required )?permissions? to (?:list|watch)\b|APIForbiddenError|Failed to watch \*[\w.]{1,100}: unknown\b/,
);
const forbidden = anyOf(
  httpStatus('403', 'Forbidden'),
  /\bForbidden\b(?!: (?:may|must|updates|disallowed|field))/,
);
/** Admission, quota and proxies answer 403 too. */
const admission =
  /exceeded quota|failed quota|admission webhook|denied the request|AdmissionPolicy|PodSecurity|pod security|security context constraint|being terminated|is terminating|usage per|is invalid|proxyconnect|tunnel|(?:Get|Post|Put) "https:[^"]{1,500}": Forbidden/i;

const verbsOfMethods: Record<string, string> = {
  POST: 'create',
  PUT: 'update',
  PATCH: 'patch',
  DELETE: 'delete',
};

function stepsFor(attempt: Attempt, text: string, request: FailedRequest | null): Advice[] {
  const verb = verbsOfMethods[capture(text, /\b(POST|PUT|PATCH|DELETE)\b/) ?? ''] ?? 'list';
  const account = onWorkload(attempt, ['get'], '-o', 'jsonpath={.spec.template.spec.serviceAccountName}');
  return [
    request
      ? {
          text: 'Add this rule to the role of its service account. The error does not list the verbs, so it may need more.',
          snippet: ruleYaml({ verb, resource: request.resource, group: request.group }),
        }
      : 'Give its service account the roles that this controller’s release ships.',
    step('See which service account it runs as:', account),
    step(
      'See what is bound to that account:',
      kubectl(attempt, 'get', 'rolebindings,clusterrolebindings', '-o', 'wide'),
    ),
  ];
}

/** A refusal by the API server's authorizer that does not spell out the user, verb and resource. */
export function unnamedRefusal(error: Statement, attempt: Attempt): Diagnosis | null {
  const { text } = error;
  if (admission.test(text)) return null;
  const plain = stated.exec(text)?.[0];
  const fromApiServer =
    isApiServer(text) || /ApiException|ErrorResponse|[a-z"] is forbidden|"kind": ?"Status"/.test(text);
  const words = plain ?? (fromApiServer ? forbidden.exec(text)?.[0] : undefined);
  if (!words) return null;
  const request = requestIn(text);
  if (request?.resource === 'events' || /\bevents (?:"[^"]{0,300}" )?is forbidden/.test(text)) return null;
  const subject = request
    ? requestedName(request)
    : capture(
        text,
        /([a-z][\w.-]{0,300}) (?:"[^"]{0,300}" )?is forbidden/,
        /for kind: \[(\w{1,100})\]/,
        /\*v\w{1,20}\.(\w{1,100})/,
      );
  return blame(error, {
    lead: `The API server denied it ${subject ? `access to ${subject}` : 'a permission'}`,
    words,
    subject,
    stated: false,
    nextSteps: stepsFor(attempt, text, request),
  });
}
