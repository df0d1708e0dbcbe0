import { serviceAccountUser } from '../kube/rbac';
import { otherScope, type PermissionFact } from '../observations/next-start';
import type { Denial } from '../observations/questions';
import { describeDenial, parseDenial } from '../rules/kit/denial';
import { evidence, logEvidence } from '../rules/kit/evidence';
import { grantSteps } from '../rules/kit/grant';
import { statementOf } from '../rules/kit/statement';
import { listOf } from '../text/format';
import { informerEvidence } from './informer-evidence';
import { unchecked, unread, type Outcome, type Prospect, type Risk } from './risk';

const id = 'rbac-denied';

interface Loss {
  permission: PermissionFact;
  /** Null for its lease. */
  source: string | null;
  namespace: string | null;
}

/** The scope that it loses, where the empty text is all. Undefined if it loses none. */
function lostScope(
  { before, after, reviewed }: PermissionFact,
  needed?: string,
  isLease: boolean = false,
): string | undefined {
  if (!before || !after || after.includes('') || reviewed) return undefined;
  if (needed !== undefined)
    return after.includes(needed) || (needed && after.includes(otherScope) && !isLease) ? undefined : needed;
  return before.find((scope) => !after.includes(scope)) ?? (after.length === 0 ? '' : undefined);
}

/** A refusal in its log gives the scope that it asks in, which a rule for one namespace does not meet. */
function refusalOf(
  { attempts }: Prospect,
  { source, permission }: Pick<Loss, 'source' | 'permission'>,
): (ReturnType<typeof logEvidence> & Denial) | null {
  for (const { sync, endedAt } of attempts) {
    const line =
      endedAt === null && sync.informers.find((each) => each.source === source && each.failure)?.failure;
    const denial = line && parseDenial(statementOf(line).text);
    if (line && denial && denial.resource === permission.resource) return { ...logEvidence(line), ...denial };
  }
  return null;
}

function riskOf(prospect: Prospect, account: string, [first, ...others]: [Loss, ...Loss[]]): Risk {
  const { permission, source, namespace } = first;
  const { group, resource, verb, before, reviewed } = permission;
  const denial = {
    user: serviceAccountUser(prospect.needs.workload.namespace, account),
    verb,
    group,
    resource,
    namespace,
  };
  const about = prospect.coming();
  const [wasAllowed, refusal] = [Boolean(before?.length), refusalOf(prospect, first)];
  const lacking = others.map((other) => other.permission.resource);
  return {
    id,
    about,
    summary: `It would be denied: ${describeDenial(denial)}${lacking.length > 0 ? `, nor ${listOf(lacking)}` : ''}`,
    subject: resource,
    confidence:
      refusal || (source === null && reviewed === false) || (wasAllowed && !prospect.spec.applied?.settings)
        ? 'certain'
        : 'likely',
    evidence: [
      source === null
        ? evidence('lease', `It elects its leader with the lease ${prospect.needs.lease?.name}`)
        : informerEvidence(prospect, source),
      refusal && { source: 'log', text: refusal.text, line: refusal.line, at: refusal.at },
      evidence(
        'cluster',
        wasAllowed && !refusal
          ? 'Its roles allow that now, and would not with these manifests'
          : `No role that is bound to ${account} allows that`,
      ),
      reviewed === false && evidence('cluster', 'The API server confirms that it is not allowed'),
    ],
    nextSteps: grantSteps(denial, about),
  };
}

function stopsElecting({ spec, attempts }: Prospect): boolean {
  const [was, is] = [
    attempts[0]?.container,
    spec.containers.find(({ name }) => name === attempts[0]?.container?.name),
  ].map((container) =>
    container?.args.findLast((arg) => /^--?(?:enable-)?leader-?elect(?:ion)?(?:=|$)/i.test(arg)),
  );
  return was !== is && (is === undefined || is.endsWith('=false'));
}

export function rbacDenied(prospect: Prospect): Outcome[] {
  const { next, spec, needs } = prospect;
  const account = spec.serviceAccount;
  if (account === null)
    return [unchecked(id, 'It has credentials of its own, so whyz cannot tell what it may do.')];

  const watched = next.kinds.flatMap(({ source, permission, servedBefore }) =>
    permission && servedBefore?.length !== 0 ? { source, permission } : [],
  );
  const lost = watched.flatMap((each): Loss[] => {
    const refusal = refusalOf(prospect, each);
    const scope = lostScope(each.permission, refusal ? (refusal.namespace ?? '') : undefined);
    return scope === undefined ? [] : [{ ...each, namespace: scope || null }];
  });
  // Another image or other settings may watch other kinds, or fewer namespaces. Losing all of them is no such change.
  const losesAll =
    lost.length === watched.length && lost.every(({ permission }) => permission.after?.length === 0);
  const mayBeMeant = !losesAll && Boolean(spec.applied?.image || spec.applied?.settings);
  const { lease } = next;
  const leaseScope = lease && !stopsElecting(prospect) && lostScope(lease, lease.namespace, true);
  const ofLease = lease && leaseScope ? [{ permission: lease, source: null, namespace: leaseScope }] : [];
  const [first, ...others] = [
    // It asks for its lease first, and starts nothing without it.
    ...ofLease,
    ...(mayBeMeant ? [] : lost).sort((a, b) => a.permission.resource.localeCompare(b.permission.resource)),
  ];
  const doubtful = (mayBeMeant ? lost : []).map(({ permission }) => permission.resource);
  const unresolved = next.kinds.filter(({ permission }) => !permission).map(({ source }) => source);
  return [
    ...(first ? [riskOf(prospect, account, [first, ...others])] : []),
    ...(doubtful.length > 0
      ? [
          unchecked(
            id,
            `It would lose rights to ${listOf(doubtful)}, which it watches now. Its image or settings change too, so it may no longer need them.`,
          ),
        ]
      : []),
    ...(unresolved.length > 0 &&
    needs.kinds.length > 0 &&
    !next.unread.some(({ about }) => about === 'discovery')
      ? [unchecked(id, `whyz cannot tell which API it means by ${listOf(unresolved)}.`)]
      : []),
    ...unread(prospect, 'rbac', id),
  ];
}
