import {
  IconAlertTriangle,
  IconCheck,
  IconHourglass,
  IconMinus,
  IconPlayerPause,
  IconProgress,
  IconX,
  type Icon,
} from '@tabler/icons-react';
import type { AttemptState, AttemptSummary } from '../../lib/view/detail';
import type { Verdict } from '../../lib/view/entry';
import { causeLabels } from '../../lib/view/finding';

const looks: Record<AttemptState, { tone: Verdict; icon: Icon }> = {
  waiting: { tone: 'starting', icon: IconHourglass },
  starting: { tone: 'starting', icon: IconProgress },
  standby: { tone: 'healthy', icon: IconPlayerPause },
  working: { tone: 'healthy', icon: IconCheck },
  stuck: { tone: 'failing', icon: IconAlertTriangle },
  crashed: { tone: 'failing', icon: IconX },
  stopped: { tone: 'unknown', icon: IconMinus },
};

function isPartlyOut({ state, outages }: AttemptSummary): boolean {
  return state === 'working' && outages.length > 0;
}

export function lookOf(attempt: AttemptSummary): { tone: Verdict; icon: Icon } {
  return isPartlyOut(attempt) ? { tone: 'at-risk', icon: IconAlertTriangle } : looks[attempt.state];
}

export function describeOutcome(attempt: AttemptSummary): string {
  const { state, cause } = attempt;
  return cause ? `${state}: ${causeLabels[cause.id]}` : isPartlyOut(attempt) ? 'partly working' : state;
}
