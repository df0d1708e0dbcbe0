import { useRef, type CSSProperties, type ReactNode } from 'react';
import type { PastStatus, Playback } from '../../lib/view/source';
import { formatSeconds, formatTime } from '../shared/time';
import { Time, useZone } from '../shared/zone';
import { steer } from '../stream/hooks';
import { jump, noteMoment } from './moment';
import styles from './PlaybackBar.module.css';

function minutesAndSeconds(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

export function TimeSlider({ playback, at }: { playback: Playback | PastStatus; at: number }): ReactNode {
  const { zone } = useZone();
  const { startsAt, endsAt } = playback;
  const isRecording = 'demo' in playback;
  const length = Math.max(1, Math.ceil((endsAt - startsAt) / 1000));
  const second = at >= endsAt ? length : Math.max(0, Math.floor((at - startsAt) / 1000));
  // A drag, or a run of key presses, is one step for Back. Browsers also ration changes of the URL.
  const moving = useRef(false);

  function move(to: number): void {
    if (moving.current) steer({ at: to, speed: 0 });
    else jump(to);
    moving.current = true;
  }

  function settle(): void {
    if (moving.current) noteMoment(at);
  }

  function letGo(): void {
    settle();
    moving.current = false;
  }

  return (
    <>
      <input
        type="range"
        className={styles.slider}
        style={{ '--played': `${(second / length) * 100}%` } as CSSProperties}
        aria-label={isRecording ? 'Time in the recording' : 'Time in the history'}
        aria-valuetext={formatTime(at, zone, isRecording ? 'second' : 'full')}
        max={length}
        value={second}
        onChange={(event) => move(Math.min(endsAt, startsAt + event.currentTarget.valueAsNumber * 1000))}
        onPointerUp={letGo}
        onKeyUp={settle}
        onBlur={letGo}
      />
      {isRecording ? (
        <p className={styles.time} data-testid="playhead">
          <Time at={at} />{' '}
          <span className={styles.hint}>
            {minutesAndSeconds(second)} / {minutesAndSeconds(length)}
          </span>
        </p>
      ) : (
        <p className={`${styles.time} ${styles.hint} ${styles.ago}`}>{formatSeconds(endsAt - at)} ago</p>
      )}
    </>
  );
}
