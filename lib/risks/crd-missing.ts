import type { KindFact } from '../observations/next-start';
import { installSteps } from '../rules/kit/install-crd';
import { evidence, logEvidence } from '../rules/kit/evidence';
import { statementOf } from '../rules/kit/statement';
import { listOf } from '../text/format';
import { informerEvidence } from './informer-evidence';
import { unchecked, unread, type Outcome, type Prospect, type Risk } from './risk';

const id = 'crd-missing';
const notFound = /could not find the requested resource|no matches for kind|\b404\b/;

function ofKind(
  prospect: Prospect,
  { source, permission, servedBefore, servedAfter, switchedOff }: KindFact,
): Outcome[] {
  const { needs, attempts, spec } = prospect;
  const version = needs.kinds.find((kind) => kind.source === source)?.version ?? null;
  if (
    !servedBefore ||
    !servedAfter ||
    (servedAfter.length > 0 && (version === null || servedAfter.includes(version)))
  )
    return [];
  const failure = attempts
    .flatMap(({ sync, endedAt }) => (endedAt === null ? sync.informers : []))
    .find(
      (each) => each.source === source && each.failure && notFound.test(statementOf(each.failure).text),
    )?.failure;
  const isGone = servedAfter.length === 0;
  const wasServed = version === null ? servedBefore.length > 0 : servedBefore.includes(version);
  // A Go package need not be named after the version, nor a type after a kind of this cluster.
  const isShown =
    wasServed || failure || (isGone ? permission !== null : switchedOff.includes(version ?? ''));
  if (!isShown) return [];
  const group = permission?.group;
  const inVersion = version && `${group ? `${group}/` : ''}${version}`;
  const what = `${source}${isGone || !inVersion ? '' : ` in ${inVersion}`}`;
  if (spec.applied?.image)
    return [
      unchecked(
        id,
        `It watches ${what}, which would not be served. Its image changes too, so it may no longer need that.`,
      ),
    ];
  const served = isGone ? 'no version of it' : `it only in ${listOf(servedAfter)}`;
  return [
    {
      id,
      about: prospect.coming(),
      summary: `It would not find ${what}, which the cluster ${wasServed ? 'would no longer serve' : 'no longer serves'}`,
      subject: source,
      // Some controllers look at start which kinds there are.
      confidence: 'likely',
      evidence: [
        informerEvidence(prospect, source),
        failure && logEvidence(failure),
        evidence(
          'cluster',
          wasServed
            ? `With these manifests, the API server would serve ${served}`
            : `The API server serves ${served}`,
        ),
      ],
      nextSteps: installSteps(source, isGone ? null : inVersion, group),
    },
  ];
}

function ofRoles(prospect: Prospect): Risk[] {
  const [first] = prospect.next.unprovided;
  if (!first) return [];
  const names = prospect.next.unprovided.map(({ resource, group }) => `${resource}.${group}`);
  return [
    {
      id,
      about: prospect.coming(),
      summary: `It would not find ${listOf(names)}, which neither the cluster nor the manifests provide`,
      subject: names[0] ?? null,
      confidence: 'likely',
      evidence: [
        evidence(
          'inferred',
          `Its roles newly ask to watch ${listOf(names, 10)}, and ${first.group} is its own API group`,
        ),
        evidence('cluster', 'The API server does not serve that, and the manifests have no CRD for it'),
      ],
      nextSteps: installSteps(listOf(names), null, first.group),
    },
  ];
}

export function crdMissing(prospect: Prospect): Outcome[] {
  return [
    ...prospect.next.kinds.flatMap((kind) => ofKind(prospect, kind)),
    ...ofRoles(prospect),
    ...unread(prospect, 'discovery', id),
  ];
}
