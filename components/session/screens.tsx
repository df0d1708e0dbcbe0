import { IconCloudOff, IconEyeOff } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Step } from '../shared/Step';
import { Retrying, Screen } from '../shell/screens';

export function NothingVisible(): ReactNode {
  return (
    <Screen testId="nothing-visible" icon={<IconEyeOff />} title="No controllers that you may see">
      <p>
        whyz shows a controller only if you may list the pods in its namespace, so this says nothing about the
        cluster’s health. A right that you are given shows up here by itself.
      </p>
      <Step step={{ text: 'Check a namespace:', command: 'kubectl auth can-i list pods -n NAMESPACE' }} />
    </Screen>
  );
}

export function NotLetIn({ reason }: { reason: string }): ReactNode {
  return (
    <Screen
      testId="not-let-in"
      icon={<IconCloudOff />}
      tone="failing"
      title="whyz cannot show the cluster right now"
    >
      <p>{reason}</p>
      <p>This is not about your token or your rights.</p>
      <Retrying />
    </Screen>
  );
}
