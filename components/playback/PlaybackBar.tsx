import { ActionIcon, NativeSelect } from '@mantine/core';
import { IconMovie, IconPlayerPauseFilled, IconPlayerPlayFilled } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { playbackSpeeds } from '../../lib/stream/messages';
import type { Playback } from '../../lib/view/source';
import { Time } from '../shared/zone';
import { steer, useStream } from '../stream/hooks';
import { pauseAt, play } from './moment';
import styles from './PlaybackBar.module.css';
import { TimeSlider } from './TimeSlider';

function Label({ recording }: { recording: Playback }): ReactNode {
  return (
    <p className={styles.label}>
      <IconMovie size={16} aria-hidden />
      {recording.demo ? (
        <span>
          <strong>A demo recording, not your cluster.</strong>{' '}
          <span className={styles.hint}>
            For yours: <code>whyz --kubeconfig FILE</code>
          </span>
        </span>
      ) : (
        <span>
          <strong>A recording, not a live cluster.</strong>{' '}
          <span className={styles.hint}>
            From <Time at={recording.startsAt} precision="full" />
          </span>
        </span>
      )}
    </p>
  );
}

export function PlaybackBar({ recording }: { recording: Playback }): ReactNode {
  // The controls show what was asked for at once; the data follows.
  const at = useStream((view) => view.wanted.at ?? view.now);
  const speed = useStream((view) => view.wanted.speed) ?? recording.speed;
  const [chosenSpeed, setChosenSpeed] = useState(1);
  const playing = speed > 0;
  const Icon = playing ? IconPlayerPauseFilled : IconPlayerPlayFilled;

  function toggle(): void {
    if (playing) pauseAt(at);
    else play(at >= recording.endsAt ? recording.startsAt : at, chosenSpeed);
  }

  function chooseSpeed(next: number): void {
    setChosenSpeed(next);
    if (playing) steer({ speed: next });
  }

  return (
    <section className={styles.bar} aria-label="Playback" data-testid="recording-notice">
      <Label recording={recording} />
      <div className={styles.controls}>
        <ActionIcon variant="default" size={30} aria-label={playing ? 'Pause' : 'Play'} onClick={toggle}>
          <Icon size={14} aria-hidden />
        </ActionIcon>
        <TimeSlider recording={recording} at={at} />
        <NativeSelect
          size="xs"
          aria-label="Speed"
          data={playbackSpeeds.map((option) => ({ value: String(option), label: `${option}×` }))}
          value={String(playing ? speed : chosenSpeed)}
          onChange={(event) => chooseSpeed(Number(event.currentTarget.value))}
        />
      </div>
    </section>
  );
}
