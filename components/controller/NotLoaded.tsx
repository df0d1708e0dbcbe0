import { IconPlugConnectedX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { OverviewButton, Retrying, Screen } from '../shell/screens';
import { useStream } from '../stream/hooks';

/** For a page that was opened while the data is stale. The banner above it says why. */
export function NotLoaded({ id }: { id: string }): ReactNode {
  const headline = useStream((view) => view.controllers.find(({ key }) => key === id)?.headline);
  return (
    <Screen
      testId="not-loaded"
      icon={<IconPlugConnectedX />}
      tone="at-risk"
      title="This page cannot be loaded now"
    >
      <p>
        <code>{id}</code>
      </p>
      {headline && <p>Last known: {headline}</p>}
      <OverviewButton />
      <Retrying />
    </Screen>
  );
}
