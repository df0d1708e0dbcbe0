'use client';

import { MantineProvider } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { Suspense, type ReactNode } from 'react';
import { followUrl } from '../playback/moment';
import { PlaybackBar } from '../playback/PlaybackBar';
import { RestrictedNote } from '../session/Account';
import {
  describeLoss,
  isSignedOut,
  recheckSession,
  useFailureEnded,
  useSession,
  useViewer,
} from '../session/hooks';
import { NotLetIn } from '../session/screens';
import { SignIn } from '../session/SignIn';
import { ZoneProvider } from '../shared/zone';
import { isStale } from '../stream/clock';
import { useConnection, useStream } from '../stream/hooks';
import { Header } from './Header';
import { BlindSpotsNotice, SkewedClocks, StaleNotice, StaleWatches } from './notices';
import { ClusterUnreachable, Connecting, ServerUnreachable } from './screens';
import styles from './Shell.module.css';
import { useStandalonePage } from './standalone';
import { theme } from './theme';

/** Shows the page once there is data for it, and until then the reason that there is none. */
function Content({ children }: { children: ReactNode }): ReactNode {
  const source = useStream((view) => view.source);
  const lost = useStream((view) => view.link === 'lost');
  const empty = useStream((view) => view.controllers.length === 0);
  const stale = useStream(isStale);
  const openIsStale = useStream((view) => view.open?.detail?.staleSince !== undefined);
  const session = useSession();
  const refusal = session.failure?.reason;

  if (isSignedOut(session)) return <SignIn />;
  if (empty && (lost || (session.failure && !session.status)))
    return refusal ? <NotLetIn reason={refusal} /> : <ServerUnreachable answers={!session.failure} />;
  if (source === null) return <Connecting title="Connecting to whyz" />;
  if (empty && source.connection === 'unreachable') return <ClusterUnreachable source={source} />;
  if (empty && source.connection === 'connecting')
    return <Connecting title={`Connecting to ${source.cluster ?? 'the cluster'}`} />;
  return (
    <>
      {stale && <StaleNotice source={source} loss={lost ? describeLoss(session) : null} />}
      {!stale && <StaleWatches spots={source.blindSpots} />}
      <RestrictedNote />
      <SkewedClocks />
      <BlindSpotsNotice spots={source.blindSpots} />
      <div className={styles.page} data-stale={stale || openIsStale}>
        <Suspense>{children}</Suspense>
      </div>
    </>
  );
}

/** Outside `Content`, because a seek may land before there was any. */
function Playback(): ReactNode {
  const recording = useStream((view) => view.source?.recording);
  return recording && <PlaybackBar recording={recording} />;
}

export function Shell({ children }: { children: ReactNode }): ReactNode {
  useConnection(useViewer(), recheckSession);
  useFailureEnded(useStream((view) => view.link === 'open'));
  useWindowEvent('popstate', followUrl);
  const standalone = useStandalonePage();
  return (
    <MantineProvider theme={theme} defaultColorScheme="auto">
      <ZoneProvider>
        <Header />
        <main tabIndex={-1} className={styles.main}>
          {standalone ? (
            children
          ) : (
            <>
              <Playback />
              <Content>{children}</Content>
            </>
          )}
        </main>
      </ZoneProvider>
    </MantineProvider>
  );
}
