import type { Attempt } from '../../attempt/attempt';
import { timeoutsBySource } from '../../attempt/slow-sync';
import { groupVersionsIn, requestedName, requestIn } from '../kit/api-request';
import { isApiServer } from '../kit/endpoint';
import { blame } from '../kit/quote';
import { statementOf, type Statement } from '../kit/statement';
import { anyOf, capture, httpStatus } from '../kit/wording';
import type { CauseRule, Diagnosis } from '../rule';
import { installSteps } from '../kit/install-crd';
import { onWorkload, step } from '../kit/commands';

const noMatch =
  /no matches for kind "?(?<kind>\w{1,100})"? in (?:versions?|group) \[?"?(?<version>[\w./-]{0,300})/;
const notServed = anyOf(
  /no matches for (?:kind|[\w./-]{0,300}, (?:Resource|Kind)=)|could not find the requested resource|doesn't have a resource type/,
  /if kind is a CRD, it should be installed|ensure CRDs are installed|No matches found for \{|ResourceNotFoundError|NoKindMatch/,
  /customresourcedefinitions?(?:\.apiextensions\.k8s\.io)? "[\w.-]{1,300}" not found|server does not support API version|resource mapping not found/,
);

const definition = String.raw`(?:\bCRDs?\b|custom ?resource ?definitions?\b|\bAPI (?:group|version|resource)s?\b|\bAPI [\w.-]{1,253}/v\d)`;
const absent = String.raw`(?:(?:not|n't)(?: been| yet| be| seem to be| appear to be)? (?:installed|found|present|registered|available|exist|served|established)|missing|absent)`;
/** A controller's own check, in its author's words. */
const checked = anyOf(
  new RegExp(String.raw`${definition}[^\n]{0,120}?${absent}`),
  new RegExp(
    String.raw`(?:missing|(?:not|n't|unable to|failed to) find|please install|\bno) (?:[\w./"-]{1,80} ){0,3}${definition}`,
  ),
  /(?:is|are) the .{0,60}CRDs? installed|CRDs? .{0,80}must be (?:installed|applied)|timed out waiting for .{0,40}\bCRDs?\b|(?:kind|resource|version) .{0,100}is not served|not registered (?:in|with|on) the cluster/,
);
/** Advice, which a healthy start may print too. */
const advised = /\b(?:install|apply) (?:[\w./-]{1,60} ){0,4}(?:CRDs?|custom ?resource ?definitions?)\b/i;
const otherRoot =
  /no such file|dial tcp|x509|forbidden|unauthorized|unable to handle the request|registered (?:for|to|in) (?:the )?(?:type|scheme)/i;

const notFound = anyOf(
  httpStatus('404', 'Not Found'),
  /404 page not found|Message: Not Found|APINotFoundError/,
);
/** A 404 for one object says nothing of its kind; one for the collection does. */
const collection =
  /\/apis\/[\w.-]{1,253}\/v\w{1,20}(?:\/namespaces\/[\w-]{1,63})?(?:\/[a-z\d]{1,63})?\/?(?![\w/-])|404 page not found/;

function wordsOf({
  text,
  fatal,
  isEndlessWait,
  line: { milestone },
}: Statement): { words: string; stated: boolean } | null {
  if (milestone?.kind === 'source-skipped')
    return milestone.why === 'not-served' ? { words: milestone.source, stated: true } : null;
  // Full discovery lists a broken aggregated API the same way; a lookup of one group does not.
  const discovery = /complete list of server APIs|couldn't get resource list|ErrGroupDiscoveryFailed/.test(
    text,
  );
  if (discovery && (/metrics\./.test(text) || !/no matches for|API group resources|restmapping/.test(text)))
    return null;
  const library = notServed.exec(text)?.[0];
  if (library) return { words: library, stated: true };
  if (otherRoot.test(text)) return null;
  const fromCluster = isApiServer(text) || /ApiException|ErrorResponse|ApiError/.test(text);
  const words =
    checked.exec(text)?.[0] ??
    (isEndlessWait && new RegExp(definition).exec(text)?.[0]) ??
    (fatal && !/(?:failed|unable|error|could not|cannot)(?: to)? (?:install|apply)/i.test(text)
      ? advised.exec(text)?.[0]
      : null) ??
    (milestone?.kind === 'source-failing' || (fromCluster && collection.test(text))
      ? notFound.exec(text)?.[0]
      : null);
  return words ? { words, stated: false } : null;
}

function nameIn(text: string): string | null {
  const request = requestIn(text);
  if (request) return requestedName(request);
  return capture(
    text,
    /(?:Kind=|Resource=|resource type ")([\w.-]{1,300})/,
    /\b(?:kind|crd)["']?[=:] ?["'[]?((?!Status\b)[A-Za-z][\w.-]{1,300})/,
    /(?<![\w./@-])([a-z][a-z\d]{1,62}s(?:\.[a-z][a-z\d-]{0,62}){2,8})(?![\w-]|\.\w|\/(?!v\d))/,
    /\bAPI group ([\w.-]{1,253}\w)/,
    /\*v\w{1,20}\.(\w{1,100})/,
    /\b([A-Z][a-z]{1,30}[A-Z]\w{1,60}) CRD/,
    /CRD (?:for )?["']?([A-Z][a-z]\w{1,100})/,
  );
}

/** Discovery names only the group. The kind is in another error about that group, or alone in timing out. */
function kindSoughtIn(version: string, { lines }: Attempt): string | null {
  for (const line of lines) {
    const other = line.record.level === 'error' ? noMatch.exec(statementOf(line).text)?.groups : null;
    if (other?.kind && other.version === version) return other.kind;
  }
  const [timedOut = null, another] = timeoutsBySource(lines).keys();
  return another === undefined ? timedOut : null;
}

function missingKind(
  { text, context, line }: Statement,
  attempt: Attempt,
): { name: string | null; version: string | null } {
  if (line.milestone?.kind === 'source-skipped') return { name: line.milestone.source, version: null };
  const { kind, version } = noMatch.exec(text)?.groups ?? {};
  if (kind) return { name: kind, version: version || null };
  const source = line.milestone?.kind === 'source-failing' ? line.milestone.source : null;
  const [listed = null] = groupVersionsIn(text);
  const sought = listed && (kindSoughtIn(listed, attempt) ?? listed);
  const name = nameIn(text) ?? source ?? sought ?? nameIn(context.split('\n').reverse().join('\n'));
  const request = requestIn(text);
  if (request?.group && request.version) return { name, version: `${request.group}/${request.version}` };
  return { name, version: listed };
}

export const crdMissing: CauseRule = {
  id: 'crd-missing',
  label: 'Kind not served',
  meaning: 'The cluster does not serve a kind, or a version of it, that the controller needs.',
  signs:
    '`no matches for kind`, `could not find the requested resource`, a 404 for a whole collection, or the controller’s own check for its CRDs.',
  fix: 'Install the CRDs of the controller’s release; `helm upgrade` skips a chart’s `crds` folder. A built-in API has no CRD: run a release that fits the cluster’s version.',
  traits: { mayClearWithinMs: 90_000, shared: 'need SUBJECT, which the cluster does not serve' },
  fromError(error, attempt): Diagnosis | null {
    const found = wordsOf(error);
    if (!found) return null;
    const { name, version } = missingKind(error, attempt);
    const group = version?.includes('/') ? version.split('/')[0] : name?.split('.').slice(1).join('.');
    const what = `${name ?? 'a kind that it needs'}${version && version !== name ? ` in ${version}` : ''}`;
    const [install, look] = installSteps(name, version, group);
    const { milestone } = error.line;
    const restart = onWorkload(attempt, ['rollout', 'restart']);
    const looksOnce = milestone?.kind === 'source-skipped' && !milestone.resumes;
    return blame(error, {
      lead: `The cluster does not serve ${what}`,
      words: found.words,
      subject: name,
      stated: found.stated && attempt.progress !== 'working',
      nextSteps: [
        install,
        looksOnce && step('It looks for its CRDs only at start, so then restart it:', restart),
        look,
      ],
    });
  },
};
