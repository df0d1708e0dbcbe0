import type { AttemptDetail, AttemptSummary, ControllerDetail } from '../../lib/view/detail';
import type { Finding } from '../../lib/view/finding';

/** When whyz stopped seeing the workload. Undefined while it does. */
export function goneAt({ deletedAt, unwatchedSince }: ControllerDetail): number | undefined {
  return deletedAt ?? unwatchedSince;
}

export function goneLabel({ deletedAt, unwatchedSince }: ControllerDetail): string | null {
  if (deletedAt !== undefined) return 'deleted';
  return unwatchedSince === undefined ? null : 'no longer watched';
}

function withoutSteps<Kind extends Finding>(finding: Kind): Kind {
  return { ...finding, nextSteps: [] };
}

function settled<Run extends AttemptSummary | AttemptDetail>(run: Run): Run {
  return { ...run, cause: run.cause && withoutSteps(run.cause), warnings: run.warnings.map(withoutSteps) };
}

/** A workload that is gone keeps its evidence. Its deadlines and remedies would pretend that it is there. */
export function withoutFuture(detail: ControllerDetail): ControllerDetail {
  if (goneAt(detail) === undefined) return detail;
  const { cause, warnings, ignored, focus, rollout } = detail;
  return {
    ...detail,
    cause: cause && withoutSteps(cause),
    warnings: warnings.map(withoutSteps),
    ignored: ignored.map(withoutSteps),
    focus: focus && { ...settled(focus), signals: [] },
    rollout: rollout && { ...rollout, deadline: null, wayBack: [] },
    risks: [],
    deadline: null,
    blockedWrites: [],
    settingErrors: [],
    advice: [],
  };
}
