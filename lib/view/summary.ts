import type { NextStep } from '../observations/observation';
import { plural, truncate } from '../text/format';
import type { ControllerDetail } from './detail';
import type { RepeatingError } from './entry';
import { causeLabels, warningLabels, type Finding } from './finding';
import type { Change, RolloutView } from './rollout';
import { code, fenced, prose } from './summary-markdown';
import { risksTitle } from './summary-risks';
import {
  briefBlocker,
  describeInCommon,
  describeReady,
  describeRestarts,
  describeSample,
  describeLeader,
  revisionName,
  stepsNotIn,
} from './summary-rollout';

/** Where the data came from. Saved text names no cluster and has no present. */
export type SummaryOrigin =
  | { kind: 'saved' }
  | {
      kind: 'cluster';
      cluster: string | null;
      at: number;
      recording: boolean;
      past?: boolean;
      stale: boolean;
    };

const labels = { ...causeLabels, ...warningLabels };
const maxEvidenceLength = 500;
const maxChanges = 15;

function describeOrigin(origin: SummaryOrigin): string {
  if (origin.kind === 'saved') return 'From saved text, not a live cluster';
  const time = `${new Date(origin.at).toISOString().slice(0, 19).replace('T', ' ')} UTC`;
  const cautions = [
    origin.recording && '**a recording, not live**',
    origin.past && '**the past, not live**',
    origin.stale && '**stale: nothing newer was heard**',
  ].filter(Boolean);
  const cluster = origin.cluster ? `Cluster ${code(origin.cluster)}` : 'Unnamed cluster';
  return [cluster, time, ...(cautions.length > 0 ? cautions : ['live'])].join(' · ');
}

export function describeRepeatingError({ object, count, error }: RepeatingError): string {
  return `${object ? `${object}, ` : ''}${plural(count, 'time')}: ${error}`;
}

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [[`**${title}**`, ...lines].join('\n')] : [];
}

function bullets(sentences: (string | null)[]): string[] {
  return sentences.flatMap((sentence) => (sentence ? `- ${prose(sentence)}` : []));
}

function stepLines(steps: NextStep[]): string[] {
  return steps.flatMap(({ text, command, snippet }, index) => [
    `${index + 1}. ${prose(text)}`,
    ...[command, snippet].flatMap((block) => (block ? fenced(block) : [])),
  ]);
}

function evidenceLines({ evidence }: Finding): string[] {
  const lines = evidence.map(({ source, text }) => `[${source}] ${truncate(text, maxEvidenceLength)}`);
  return lines.length > 0 ? [fenced(lines.join('\n'))] : [];
}

export function changeLine({ container, what, from, to }: Change): string {
  const value = (text: string | null): string => (text === null ? 'not set' : code(text));
  return `- ${prose(container ? `${what} of ${container}` : what)}: ${value(from)} → ${value(to)}`;
}

function rolloutSections(rollout: RolloutView, answered: string | undefined): string[] {
  const { lastGood } = rollout;
  const changes = rollout.changes.value ?? [];
  const more = changes.length - maxChanges;
  return [
    ...section(
      `Rollout: ${rollout.state}`,
      bullets([
        rollout.summary,
        ...rollout.blockers.map((blocker) => briefBlocker(blocker, answered)),
        describeLeader(rollout),
        ...rollout.caveats,
        lastGood.basis === 'unknown'
          ? lastGood.why
          : `Last good: ${revisionName(lastGood.value)} (${lastGood.from})`,
      ]),
    ),
    ...section('What changed', [
      ...changes.slice(0, maxChanges).map(changeLine),
      ...(more > 0 ? [`- and ${more} more`] : []),
    ]),
  ];
}

function riskLines({ risks = [], unchecked = [] }: ControllerDetail, withSteps: boolean): string[] {
  if (risks.length === 0) return [];
  return [
    ...bullets([
      ...risks.map(({ id, confidence, summary }) => `${labels[id]} (${confidence}): ${summary}`),
      unchecked.length > 0 ? `${plural(unchecked.length, 'thing')} could not be checked.` : null,
    ]),
    ...(withSteps ? stepLines(risks.flatMap(({ nextSteps }) => nextSteps.slice(0, 1))) : []),
  ];
}

/** Markdown for an incident channel. Text from the cluster cannot become markup, a link or a mention. */
export function summarise(detail: ControllerDetail, origin: SummaryOrigin): string {
  const { cause, warnings, rollout, blockedWrites, verdict } = detail;
  const lead = cause ?? warnings[0];
  const name = [detail.namespace, detail.kind, detail.name].filter(Boolean).join('/');
  const counts = `${describeReady(detail)}, ${describeRestarts(detail) ?? 'no restarts'}`;

  const nextSteps = lead?.nextSteps ?? [];
  // Nobody should read an undo command under a rollout that went well.
  const inTrouble = verdict === 'failing' || rollout?.state === 'blocked';
  const blocks = [
    `**${verdict.toUpperCase().replace('-', ' ')}**${name ? ` ${code(name)}` : ''}: ${prose(detail.headline)}`,
    [
      `- ${describeOrigin(origin)}`,
      ...(lead ? [`- ${cause ? 'Cause' : 'Warning'}: ${labels[lead.id]} (${lead.confidence})`] : []),
      ...(origin.kind === 'cluster' ? [`- ${counts}`] : []),
      ...bullets([
        detail.judgedByReadiness ? 'Judged by readiness alone: its cache sync was not visible.' : null,
        detail.sample ? `${describeSample(detail.sample)}; the others are judged by their status.` : null,
        ...detail.groups.map((group) => {
          const inCommon = describeInCommon(group);
          return inCommon && `${group.label}: ${inCommon}`;
        }),
      ]),
    ].join('\n'),
    ...section(
      'Writes that the cluster now refuses',
      bullets(
        blockedWrites.map(
          ({ webhook, writes, narrowed }) =>
            `${writes.join('; ')}${narrowed ? ', where its selectors match' : ''} (webhook ${webhook})`,
        ),
      ),
    ),
    ...section('Evidence', lead ? evidenceLines(lead) : []),
    ...section('Warnings', bullets(warnings.filter((each) => each !== lead).map(({ summary }) => summary))),
    ...section('Accepted with whyz/ignore', bullets(detail.ignored.map(({ summary }) => summary))),
    ...section(
      'Errors that keep coming',
      cause ? [] : bullets(detail.repeatingErrors.slice(0, 5).map(describeRepeatingError)),
    ),
    ...(rollout ? rolloutSections(rollout, lead?.summary) : []),
    ...section('Next steps', stepLines(nextSteps)),
    ...section('The way back', rollout && inTrouble ? stepLines(stepsNotIn(rollout.wayBack, nextSteps)) : []),
    // Steps for a later start must not be taken for the way out of the present trouble.
    ...section(risksTitle(origin.kind === 'cluster' && origin.past === true), riskLines(detail, !lead)),
  ];
  return `${blocks.join('\n\n')}\n`;
}
