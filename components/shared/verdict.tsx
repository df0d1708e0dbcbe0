import {
  IconAlertTriangleFilled,
  IconCircleCheckFilled,
  IconCircleXFilled,
  IconHelpCircle,
  IconProgress,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Verdict } from '../../lib/view/entry';
import type { Phase } from '../../lib/view/phases';

export const verdictLabels: Record<Verdict, string> = {
  failing: 'failing',
  starting: 'starting',
  'at-risk': 'at risk',
  unknown: 'unknown',
  healthy: 'healthy',
};

const icons = {
  failing: IconCircleXFilled,
  starting: IconProgress,
  'at-risk': IconAlertTriangleFilled,
  unknown: IconHelpCircle,
  healthy: IconCircleCheckFilled,
};

/** Each verdict has its own shape. `labelled` is for places where no word beside it says the same. */
export function VerdictIcon({
  verdict,
  size = 16,
  labelled = false,
}: {
  verdict: Verdict;
  size?: number;
  labelled?: boolean;
}): ReactNode {
  const Icon = icons[verdict];
  const naming = labelled ? { role: 'img', 'aria-label': verdictLabels[verdict] } : { 'aria-hidden': true };
  return <Icon size={size} data-tone={verdict} style={{ color: 'var(--tone)' }} {...naming} />;
}

/** These phases are where a good start ends up, so staying in one is not waiting. */
export function isAtWork({ id }: Phase): boolean {
  return id === 'workers' || id === 'working';
}
