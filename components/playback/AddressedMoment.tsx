import { useWindowEvent } from '@mantine/hooks';
import { IconClockQuestion } from '@tabler/icons-react';
import { usePathname, useSearchParams } from 'next/navigation';
import { useLayoutEffect, useSyncExternalStore, type ReactNode } from 'react';
import { parseMoment } from '../../lib/parse/time-range';
import { Notice } from '../shared/Notice';
import { createStore } from '../shared/store';
import { Time } from '../shared/zone';
import { pastMoment } from '../stream/clock';
import { readStream, useStream } from '../stream/hooks';
import { correctUrl, followUrl } from './moment';

/** A moment that was asked for on this page, and has not come yet. */
const refused = createStore<{ at: number; path: string } | null>(null);

/** Keeps the address and the moment shown in step, and says so when the address cannot be obeyed. */
export function AddressedMoment({ silent }: { silent: boolean }): ReactNode {
  const text = useSearchParams().get('at');
  const path = usePathname();
  const showing = useStream((view) =>
    !view.source
      ? null
      : view.source.recording
        ? 'recording'
        : pastMoment(view) === null
          ? 'present'
          : 'past',
  );
  const future = useSyncExternalStore(refused.subscribe, refused.read, () => null);
  useWindowEvent('popstate', followUrl);
  // Before the paint, so that the present is never seen under an address of the past.
  useLayoutEffect(() => {
    followUrl();
    const dropped = correctUrl();
    if (dropped !== null && dropped > readStream().now) refused.publish({ at: dropped, path });
    else if (showing === 'past' || refused.read()?.path !== path) refused.publish(null);
  }, [text, path, showing]);

  const isUnreadable = text !== null && parseMoment(text) === null;
  if (silent || showing === null || showing === 'past' || !(isUnreadable || future)) return null;
  return (
    <Notice tone="at-risk" icon={IconClockQuestion} testId="bad-moment">
      <p role="alert">
        {future && !isUnreadable ? (
          <>
            <strong>This is the present.</strong> <Time at={future.at} precision="full" /> was still to come.
          </>
        ) : (
          <>
            <strong>
              The time in this address cannot be read, so{' '}
              {showing === 'present' ? 'this is the present' : 'the recording plays'}.
            </strong>{' '}
            It is <code>{text}</code>, and should look like <code>2026-03-14T03:03:05Z</code>.
          </>
        )}
      </p>
    </Notice>
  );
}
