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

export const attemptLooks: Record<AttemptState, { tone: Verdict; icon: Icon }> = {
  waiting: { tone: 'starting', icon: IconHourglass },
  starting: { tone: 'starting', icon: IconProgress },
  standby: { tone: 'healthy', icon: IconPlayerPause },
  working: { tone: 'healthy', icon: IconCheck },
  stuck: { tone: 'failing', icon: IconAlertTriangle },
  crashed: { tone: 'failing', icon: IconX },
  stopped: { tone: 'unknown', icon: IconMinus },
};

export function describeOutcome({ state, cause }: AttemptSummary): string {
  return cause ? `${state}: ${causeLabels[cause.id]}` : state;
}
