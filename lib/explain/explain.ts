import { ClusterModel } from '../present/cluster-model';
import { undatedNow } from '../parse/undated';
import { schemaVersion } from '../stream/messages';
import type { ControllerDetail, LogEntry } from '../view/detail';
import type { CauseId, Evidence, PlacedFinding } from '../view/finding';
import { compareEntries } from '../view/order';
import { Import } from '../import/assemble';
import type { Explained, ExplanationWithLogs } from './explanation';
import type { SavedFile } from '../import/saved';
import { timelineOf } from './timeline';
import { oneLine } from '../text/clean';
import { truncate } from '../text/format';

/** Text is saved at one instant, which may fall between two crashes. */
const recentCrashMs = 3_600_000;

/** A log of more kept lines than this may have lost some of its middle. */
const completeLogLines = 300;

function recentCrash({ attempts }: ControllerDetail, now: number): PlacedFinding<CauseId> | null {
  const crash = attempts.findLast(
    ({ cause, endedAt }) => cause && cause.id !== 'unknown' && now - (endedAt ?? now) <= recentCrashMs,
  );
  if (!crash?.cause) return null;
  return {
    ...crash.cause,
    pod: crash.pod,
    container: crash.container,
    attempt: crash.id,
    attempts: 1,
    pods: 1,
  };
}

function located<Found extends PlacedFinding>(
  finding: Found,
  files: SavedFile[],
  { logFileOf, messageRuns }: Import,
): Found {
  const locate = (found: Evidence): Evidence => {
    const isMessage = found.source === 'log' && messageRuns.has(finding.attempt ?? '');
    // Ages are counted back from a made-up date, which must not show.
    const isUndated = found.source !== 'log' && (found.at ?? Infinity) <= undatedNow;
    const evidence: Evidence =
      isMessage || isUndated ? { source: isMessage ? 'status' : found.source, text: found.text } : found;
    if (evidence.source === 'log')
      return evidence.line === undefined
        ? evidence
        : { ...evidence, file: logFileOf.get(finding.attempt ?? '') };
    const places = files.map(({ name, objects }) => ({
      file: name,
      line: objects?.lineOf(evidence.text) ?? undefined,
    }));
    return { ...evidence, ...places.find(({ line }) => line !== undefined) };
  };
  return {
    ...finding,
    pod: finding.pod || null,
    container: finding.container || null,
    evidence: finding.evidence.map(locate),
  };
}

/** Without a cause, saved text shows either a finished start or nothing either way. */
function conclusion(
  detail: ControllerDetail,
  cause: PlacedFinding | null,
  lines: LogEntry[],
): Pick<Explained, 'verdict' | 'headline'> {
  if (cause)
    return detail.cause
      ? detail
      : { verdict: 'at-risk', headline: `It is running again. Its last run: ${cause.summary}` };
  if (detail.verdict === 'at-risk' || (detail.verdict === 'healthy' && detail.attempts.length > 0))
    return detail;
  const last = lines.findLast(({ level }) => level !== null && level !== 'debug');
  if (last?.level === 'error')
    return {
      verdict: 'unknown',
      headline: `It may have got over its last error, but nothing shows that: ${truncate(oneLine(last.readable), 170)}`,
    };
  return { verdict: 'unknown', headline: 'This text shows no sign of a failure' };
}

function explainOne(
  model: ClusterModel,
  imported: Import,
  key: string,
): { entry: Explained; lines: LogEntry[] } | null {
  const { now } = imported;
  const present = model.detail(key, null, now);
  const found = present && (present.cause ?? recentCrash(present, now));
  const detail = found ? model.detail(key, found.attempt, now) : present;
  if (!detail) return null;

  const files = [...(imported.filesOf.get(key) ?? [])];
  const cause = found && located(found, files, imported);
  const lines =
    detail.focus && !imported.messageRuns.has(detail.focus.id) ? model.log(key, detail.focus.id) : [];
  const quoted = new Set(
    cause?.evidence.flatMap(({ source, line }) => (source === 'log' ? (line ?? []) : [])),
  );
  const { verdict, headline } = conclusion(detail, cause, lines);
  const entry: Explained = {
    ...detail,
    namespace: detail.namespace || null,
    kind: detail.name ? detail.kind : null,
    name: detail.name || null,
    ...{ verdict, headline, cause, deadline: null, files: files.map(({ name }) => name) },
    warnings: detail.warnings.map((warning) => located(warning, files, imported)),
    ...timelineOf(lines, quoted, lines.length < completeLogLines),
  };
  return { entry, lines };
}

/** A named cause comes before an unknown one, whatever the controllers are called. */
function compareExplained(a: Explained, b: Explained): number {
  const rank = ({ cause }: Explained): number => (cause ? Number(cause.id === 'unknown') : 2);
  return rank(a) - rank(b) || compareEntries(a, b);
}

/** Diagnoses saved logs and kubectl output by the same model and rules as a live cluster. */
export function explain(files: SavedFile[], options: { firstWork?: string } = {}): ExplanationWithLogs {
  const imported = new Import(files);
  const model = new ClusterModel();
  for (const observation of imported.observations(options.firstWork ? { firstWork: options.firstWork } : {}))
    model.apply(observation);
  const all = [...imported.filesOf.keys()].flatMap((key) => explainOne(model, imported, key) ?? []);
  // Stray lines around kubectl's output are not a controller of their own.
  const telling = all.filter(({ entry }) => entry.name !== null || entry.verdict !== 'unknown');
  const results = telling.length > 0 ? telling : all.slice(0, 1);
  return {
    explanation: {
      schemaVersion,
      controllers: results.map(({ entry }) => entry).sort(compareExplained),
      notes: [...files.flatMap(({ notes }) => notes), ...imported.notes],
    },
    now: imported.now,
    logs: new Map(results.map(({ entry, lines }) => [entry.key, lines])),
  };
}
