import type { CSSProperties, ReactNode } from 'react';
import type { Playback } from '../../lib/view/source';
import { formatTime } from '../shared/time';
import { Time, useZone } from '../shared/zone';
import { steer } from '../stream/hooks';
import styles from './PlaybackBar.module.css';

function minutesAndSeconds(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/** Playing on would pull the thumb from under the pointer. */
function pauseWhileHeld(speed: number): void {
  if (speed === 0) return;
  steer({ speed: 0 });
  const held = new AbortController();
  const resume = (): void => {
    held.abort();
    steer({ speed });
  };
  for (const type of ['pointerup', 'pointercancel']) addEventListener(type, resume, { signal: held.signal });
}

export function TimeSlider({
  recording,
  at,
  speed,
}: {
  recording: Playback;
  at: number;
  speed: number;
}): ReactNode {
  const { zone } = useZone();
  const { startsAt, endsAt } = recording;
  const length = Math.max(1, Math.ceil((endsAt - startsAt) / 1000));
  const second = at >= endsAt ? length : Math.max(0, Math.floor((at - startsAt) / 1000));
  return (
    <>
      <input
        type="range"
        className={styles.slider}
        style={{ '--played': `${(second / length) * 100}%` } as CSSProperties}
        aria-label="Time in the recording"
        aria-valuetext={formatTime(at, zone)}
        max={length}
        value={second}
        onChange={(event) =>
          steer({ at: Math.min(endsAt, startsAt + event.currentTarget.valueAsNumber * 1000) })
        }
        onPointerDown={(event) => event.button === 0 && pauseWhileHeld(speed)}
      />
      <p className={styles.time} data-testid="playhead">
        <Time at={at} />{' '}
        <span className={styles.hint}>
          {minutesAndSeconds(second)} / {minutesAndSeconds(length)}
        </span>
      </p>
    </>
  );
}
