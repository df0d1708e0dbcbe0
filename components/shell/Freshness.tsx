import {
  IconHistory,
  IconPlayerPauseFilled,
  IconPlayerPlayFilled,
  IconPlugConnectedX,
  IconPointFilled,
  IconProgress,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { GoToTime } from '../playback/GoToTime';
import { isSignedOut, useSession } from '../session/hooks';
import { Tag } from '../shared/Tag';
import { formatSeconds } from '../shared/time';
import { pastMoment } from '../stream/clock';
import { useStream } from '../stream/hooks';
import type { StreamView } from '../stream/store';
import styles from './Header.module.css';

type FreshnessState = 'connecting' | 'offline' | 'stale' | 'partly-stale' | 'recording' | 'past' | 'live';

function freshness(view: StreamView): FreshnessState {
  const { link, source } = view;
  if (pastMoment(view) !== null) return 'past';
  if (source?.past) return 'connecting';
  if (link === 'lost' || source?.connection === 'unreachable')
    return source?.observedSince == null ? 'offline' : 'stale';
  if (source?.recording) return 'recording';
  if (source?.blindSpots.some(({ staleSince }) => staleSince !== undefined)) return 'partly-stale';
  return source?.connection === 'connected' ? 'live' : 'connecting';
}

function StaleTag(): ReactNode {
  const age = useStream((view) => view.staleForMs);
  return (
    <Tag tone="at-risk">
      <IconPlugConnectedX size={12} aria-hidden /> Stale{age !== null && ` · ${formatSeconds(age)} old`}
    </Tag>
  );
}

function RecordingTag(): ReactNode {
  const playing = useStream(
    (view) =>
      view.source?.recording != null &&
      view.source.recording.speed > 0 &&
      view.now < view.source.recording.endsAt,
  );
  const Icon = playing ? IconPlayerPlayFilled : IconPlayerPauseFilled;
  return (
    <Tag>
      <Icon size={10} aria-hidden /> Recording
    </Tag>
  );
}

const tags: Record<FreshnessState, ReactNode> = {
  connecting: (
    <Tag>
      <IconProgress size={12} aria-hidden /> Connecting
    </Tag>
  ),
  offline: (
    <Tag tone="failing">
      <IconPlugConnectedX size={12} aria-hidden /> Not connected
    </Tag>
  ),
  stale: <StaleTag />,
  'partly-stale': (
    <Tag tone="at-risk">
      <IconPlugConnectedX size={12} aria-hidden /> Partly stale
    </Tag>
  ),
  recording: <RecordingTag />,
  past: (
    <Tag tone="past">
      <IconHistory size={12} aria-hidden /> Past
    </Tag>
  ),
  live: (
    <Tag tone="healthy">
      <IconPointFilled size={12} aria-hidden /> Live
    </Tag>
  ),
};

export function Freshness(): ReactNode {
  const streamState = useStream(freshness);
  const canLookBack = useStream(({ link, source }) => link === 'open' && !source?.recording && !source?.past);
  const session = useSession();
  if (isSignedOut(session)) return null;
  const state = session.failure && !session.status ? 'offline' : streamState;
  return (
    <>
      <span className={styles.freshness} data-testid="freshness" data-state={state}>
        {tags[state]}
      </span>
      {canLookBack && <GoToTime entering />}
    </>
  );
}
