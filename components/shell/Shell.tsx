'use client';

import { MantineProvider } from '@mantine/core';
import { Suspense, type ReactNode } from 'react';
import { AddressedMoment } from '../playback/AddressedMoment';
import { MissingMoment } from '../playback/MissingMoment';
import { PlaybackBar } from '../playback/PlaybackBar';
import { RestrictedNote } from '../session/Account';
import {
  describeLoss,
  followViewer,
  isSignedOut,
  recheckSession,
  useFailureEnded,
  useSession,
} from '../session/hooks';
import { NotLetIn } from '../session/screens';
import { SignIn } from '../session/SignIn';
import { ZoneProvider } from '../shared/zone';
import { isCrossing, isStale } from '../stream/clock';
import { connect, useStream } from '../stream/hooks';
import { Header } from './Header';
import { BlindSpotsNotice, SkewedClocks, StaleNotice, StaleWatches } from './notices';
import { ClusterUnreachable, Connecting, ServerUnreachable } from './screens';
import styles from './Shell.module.css';
import { useIsIncidentsPage, useStandalonePage } from './standalone';
import { theme } from './theme';

// Not in an effect, so that the first rows are on their way while React starts.
if (typeof window !== 'undefined') followViewer((signal) => connect(signal, recheckSession));

/** Shows the page once there is data for it, and until then the reason that there is none. */
function Content({ children }: { children: ReactNode }): ReactNode {
  const source = useStream((view) => view.source);
  const lost = useStream((view) => view.link === 'lost');
  const empty = useStream((view) => view.controllers.length === 0);
  const stale = useStream(isStale);
  const openIsStale = useStream((view) => view.open?.detail?.staleSince !== undefined);
  const crossing = useStream(isCrossing);
  const isIncidents = useIsIncidentsPage();
  const session = useSession();
  const refusal = session.failure?.reason;

  if (isSignedOut(session)) return <SignIn />;
  if ((empty || crossing) && (lost || (session.failure && !session.status)))
    return refusal ? <NotLetIn reason={refusal} /> : <ServerUnreachable answers={!session.failure} />;
  if (source === null) return <Connecting title="Connecting to whyz" />;
  if (crossing)
    return <Connecting title={source.past ? 'Returning to the present' : 'Reading the history'} />;
  const missing = isIncidents ? null : source.past?.missing;
  if (empty && missing) return <MissingMoment missing={missing} alone />;
  const needsCluster = empty && !isIncidents && !source.past;
  if (needsCluster && source.connection === 'unreachable') return <ClusterUnreachable source={source} />;
  if (needsCluster && source.connection === 'connecting')
    return <Connecting title={`Connecting to ${source.cluster ?? 'the cluster'}`} />;
  return (
    <>
      {stale && <StaleNotice source={source} loss={lost ? describeLoss(session) : null} />}
      {missing && <MissingMoment missing={missing} alone={false} />}
      {!stale && <StaleWatches spots={source.blindSpots} retrying={!source.past} />}
      <RestrictedNote />
      <SkewedClocks />
      <BlindSpotsNotice spots={source.blindSpots} />
      <div className={styles.page} data-stale={stale || openIsStale || missing != null}>
        <Suspense>{children}</Suspense>
      </div>
    </>
  );
}

/** Outside `Content`, because a seek may land before there was any. */
function Playback(): ReactNode {
  const playback = useStream(
    ({ source, wanted }) => source?.recording ?? (wanted.at === null ? null : source?.past),
  );
  return playback && <PlaybackBar playback={playback} />;
}

function Main({ children }: { children: ReactNode }): ReactNode {
  useFailureEnded(useStream((view) => view.link === 'open'));
  const standalone = useStandalonePage();
  return (
    <main tabIndex={-1} className={styles.main}>
      {!standalone && <Playback />}
      <Suspense>
        <AddressedMoment silent={standalone !== undefined} />
      </Suspense>
      {standalone ? children : <Content>{children}</Content>}
    </main>
  );
}

/** It has no state, because drawing Mantine's provider again draws all that uses it. */
export function Shell({ children }: { children: ReactNode }): ReactNode {
  return (
    <MantineProvider theme={theme} defaultColorScheme="auto">
      <ZoneProvider>
        <Header />
        <Main>{children}</Main>
      </ZoneProvider>
    </MantineProvider>
  );
}
