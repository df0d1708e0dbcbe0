import { Button } from '@mantine/core';
import { IconEyeOff } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { PastStatus } from '../../lib/view/source';
import { Notice } from '../shared/Notice';
import { Time } from '../shared/zone';
import { Screen } from '../shell/screens';
import { useStream } from '../stream/hooks';
import { jump } from './moment';
import styles from './PlaybackBar.module.css';

type Missing = NonNullable<PastStatus['missing']>;

const titles: Record<Missing['why'], string> = {
  unobserved: 'This time was not observed',
  'not-kept': 'This time is not in the history',
  unreadable: 'This time cannot be read',
};
/** Clear of the gap's edge. */
const marginMs = 1000;

function Edges({ missing: { from, to } }: { missing: Missing }): ReactNode {
  const hasEnded = useStream((view) => to + marginMs < (view.source?.past?.endsAt ?? 0));
  return (
    <div className={styles.edges}>
      {from !== null && (
        <Button variant="default" size="compact-xs" onClick={() => jump(from - marginMs)}>
          <span>
            Go to before <Time at={from} precision="full" />
          </span>
        </Button>
      )}
      {hasEnded && (
        <Button variant="default" size="compact-xs" onClick={() => jump(to + marginMs)}>
          <span>
            Go to after <Time at={to} precision="full" />
          </span>
        </Button>
      )}
    </div>
  );
}

/** `alone`: there is nothing else to show for the moment. */
export function MissingMoment({ missing, alone }: { missing: Missing; alone: boolean }): ReactNode {
  return alone ? (
    <Screen testId="missing-moment" icon={<IconEyeOff />} title={titles[missing.why]}>
      <p>{missing.text}</p>
      <Edges missing={missing} />
    </Screen>
  ) : (
    <Notice tone="at-risk" icon={IconEyeOff} testId="missing-moment">
      <p role="status">
        <strong>{titles[missing.why]}.</strong> {missing.text}
      </p>
      <Edges missing={missing} />
    </Notice>
  );
}
