import type { Attempt } from '../../attempt/attempt';
import { unnamedSources } from '../../attempt/informers';
import { arrivalRate, timeoutsBySource } from '../../attempt/slow-sync';
import { busyHandler } from '../../attempt/stacks';
import { phrase } from '../../frameworks/read/registry';
import type { KeptLine } from '../../model/kept-log';
import { shortKind } from '../../parse/log/kind-name';
import { listOf } from '../../text/format';
import type { Evidence } from '../../view/finding';
import { evidence, logEvidence, stackEvidence } from './evidence';
import { statementOf } from './statement';

/** Which kind holds a sync up, and whether by its list or by its event handler. */
export interface SyncBlame {
  kind: string | null;
  stage: 'list' | 'handler' | null;
  /** The library itself says so. */
  stated: boolean;
  evidence: Evidence[];
}

const unlisted = phrase('unlisted');

function byList({ sync, lines }: Attempt): SyncBlame | null {
  const failing = sync.informers.find((informer) => informer.failure);
  if (failing?.failure)
    return { kind: failing.source, stage: 'list', stated: true, evidence: [logEvidence(failing.failure)] };
  for (const line of lines) {
    const type = unlisted.exec(statementOf(line).text)?.slice(1).find(Boolean);
    if (type) return { kind: shortKind(type), stage: 'list', stated: true, evidence: [logEvidence(line)] };
  }
  return null;
}

function handlerSigns(attempt: Attempt): Evidence[] {
  const { sync, stacks } = attempt;
  const rate = arrivalRate(attempt, sync) ?? 0;
  const handler = stacks && busyHandler(stacks);
  const done = [
    ...new Set(
      sync.informers
        .filter((informer) => informer.state === 'synced' && informer.syncedAt === null)
        .map((informer) => informer.source),
    ),
  ];
  return [
    ...(done.length > 0
      ? [
          evidence(
            'inferred',
            `${listOf(done)} did not time out, so every list had arrived: a slow list would have held them up too`,
          ),
        ]
      : []),
    ...(rate >= 0.5
      ? [
          evidence(
            'metrics',
            `Handlers were still adding ${Number(rate.toPrecision(2))} items a second to its queue`,
          ),
        ]
      : []),
    ...(stacks && handler ? stackEvidence(stacks, handler, 'An event handler was in') : []),
  ];
}

function typesIn(line: KeptLine): string[] {
  return statementOf(line).text.match(/\bv\d\w{0,20}\.[A-Z]\w{0,100}/g) ?? [];
}

/** `v1beta1.Thing`: a kind with its version, as the log spells it. */
export function spellingOf(kind: string, lines: KeptLine[]): string | null {
  return lines.flatMap(typesIn).find((type) => shortKind(type) === kind) ?? null;
}

export function blameSync(attempt: Attempt, timeout: KeptLine | null = attempt.sync.timeout): SyncBlame {
  const { sync, lines } = attempt;
  const stated = lines.find(
    ({ milestone }) => milestone?.kind === 'sync-timed-out' && milestone.stage === 'handler',
  );
  const list = stated ? null : byList(attempt);
  if (list) return list;

  // Every source waits for the whole cache, so when several time out none of them stands out.
  const pending = new Set(
    sync.informers
      .filter((informer) => informer.state !== 'synced' && informer.source !== unnamedSources)
      .map((informer) => informer.source),
  );
  const named = (stated ?? sync.timeout)?.milestone;
  const source =
    named?.kind === 'sync-timed-out' && (stated || timeoutsBySource(lines).size <= 1) ? named.source : null;
  const [ownType] = timeout && !sync.timeout ? typesIn(timeout) : [];
  const kind =
    source ?? (ownType && shortKind(ownType)) ?? (pending.size === 1 ? [...pending][0] : null) ?? null;
  const signs = handlerSigns(attempt);
  const wasListed = sync.informers.some(
    (informer) => informer.source === kind && informer.state === 'listed',
  );
  const stage = stated || wasListed || signs.length > 0 ? 'handler' : null;
  return {
    kind,
    stage,
    stated: stated !== undefined,
    evidence: [...(stated ? [logEvidence(stated)] : []), ...signs],
  };
}

/** "Objects in the cluster: 1,012 ConfigMap and 1,000 Cluster", largest first. */
export function countEvidence({ sync, answers }: Attempt): Evidence[] {
  const counts = [...new Set(sync.informers.map((informer) => informer.source))]
    .flatMap((source) => {
      const count = answers.objectCounts.get(source)?.count;
      return count == null ? [] : { source, count };
    })
    .sort((a, b) => b.count - a.count)
    .map(({ source, count }) => `${count.toLocaleString('en-US')} ${source}`);
  return counts.length > 0 ? [evidence('cluster', `Objects in the cluster: ${listOf(counts, 4)}`)] : [];
}
