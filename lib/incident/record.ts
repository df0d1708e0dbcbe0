import * as z from 'zod';
import { maybeNumber, maybeText, time } from '../observations/common';
import { nextStep } from '../observations/observation';
import { redactStored } from '../observations/redact';
import { revision } from '../observations/rollout';
import { causeLabels, warningLabels, type PlacedFinding } from '../view/finding';
import type { Incident } from '../view/incident';
import { accessTo, type Rights } from '../view/rights';

/** Where the trouble was. It holds nothing from a log. */
const site = z.object({
  workloadUid: z.string(),
  podUid: maybeText,
  pod: maybeText,
  container: maybeText,
  /** Null where there was no process. */
  run: maybeText,
  revision: maybeText,
  /** The cluster may have pruned it by the time the incident ends. */
  template: revision.nullable(),
});

export type Site = z.infer<typeof site>;

/** An incident as it is stored, with what it takes to go on following it. `key` and `from` identify it. */
export interface IncidentRecord extends Omit<Incident, 'cause'> {
  /** Each is null where it equals the one before. */
  causes: {
    full: PlacedFinding;
    ownNamespace: PlacedFinding | null;
    withoutLogs: PlacedFinding | null;
  };
  /** When whyz first saw it, which may be after `from`. */
  openedAt: number;
  /** Of the moment `worstAt`. */
  severity: number;
  lastCauseId: string;
  /** As last seen with the verdict `verdict`. */
  site: Site;
}

const labels = { ...causeLabels, ...warningLabels };
const frame = z.object({ function: z.string(), place: maybeText });

const finding = z.object({
  // A later release may have dropped the rule. The summary still says what it found.
  id: z.string().transform((id) => (Object.hasOwn(labels, id) ? (id as PlacedFinding['id']) : 'unknown')),
  summary: z.string(),
  subject: maybeText,
  confidence: z.enum(['certain', 'likely']),
  evidence: z.array(
    z.object({
      source: z.enum([
        'inferred',
        'log',
        'status',
        'event',
        'readyz',
        'metrics',
        'stack',
        'node',
        'lease',
        'cluster',
      ]),
      text: z.string(),
      line: z.number().optional(),
      file: z.string().optional(),
      at: time.optional(),
    }),
  ),
  nextSteps: z.array(nextStep),
  stack: z
    .object({
      title: z.string(),
      from: z.string(),
      frames: z.array(frame.extend({ application: z.boolean() })),
      createdBy: frame.nullable(),
    })
    .optional(),
  happenedAt: time.nullish(),
  pod: maybeText,
  container: maybeText,
  attempt: maybeText,
  attempts: z.number(),
  pods: z.number(),
});

export const incidentRecordSchema: z.ZodType<IncidentRecord> = z.object({
  key: z.string(),
  namespace: z.string(),
  kind: z.string(),
  name: z.string(),
  from: time,
  to: time.nullable(),
  beganUnobserved: z.boolean(),
  lastSeenAt: time,
  worstAt: time,
  verdict: z.enum(['failing', 'at-risk']),
  failingUntil: time.optional(),
  revision: z.object({ hash: z.string(), number: maybeNumber }).nullable(),
  notReconcilingMs: z.number(),
  ending: z
    .object({
      how: z.enum(['rollout', 'new-pod', 'restart', 'recovered', 'scaled-to-zero', 'deleted', 'unobserved']),
      summary: z.string(),
      changes: z.array(z.object({ container: maybeText, what: z.string(), from: maybeText, to: maybeText })),
    })
    .nullable(),
  causes: z.object({ full: finding, ownNamespace: finding.nullable(), withoutLogs: finding.nullable() }),
  openedAt: time,
  severity: z.number(),
  lastCauseId: z.string(),
  site,
});

function causeFor({ causes, namespace }: IncidentRecord, rights: Rights): PlacedFinding {
  const inNamespace = causes.ownNamespace ?? causes.full;
  if (accessTo(rights, namespace) !== 'logs') return causes.withoutLogs ?? inNamespace;
  return rights.everywhere === 'nothing' ? inNamespace : causes.full;
}

/** The incident as a viewer may see it today. Null if they may not list its namespace. */
export function incidentFor(record: IncidentRecord, rights: Rights): Incident | null {
  if (accessTo(rights, record.namespace) === 'nothing') return null;
  const { key, namespace, kind, name, from, to, verdict, worstAt, lastSeenAt, beganUnobserved } = record;
  const { notReconcilingMs, ending, failingUntil } = record;
  const incident: Incident = {
    ...{ key, namespace, kind, name, from, to, verdict, worstAt, lastSeenAt, beganUnobserved },
    ...(failingUntil !== undefined && { failingUntil }),
    cause: causeFor(record, rights),
    revision: record.revision,
    notReconcilingMs,
    ending,
  };
  return redactStored(structuredClone(incident));
}
