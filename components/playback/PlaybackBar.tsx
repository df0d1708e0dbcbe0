import { ActionIcon, Button, NativeSelect } from '@mantine/core';
import { IconHistory, IconMovie, IconPlayerPauseFilled, IconPlayerPlayFilled } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { playbackSpeeds } from '../../lib/stream/messages';
import type { PastStatus, Playback } from '../../lib/view/source';
import { Time } from '../shared/zone';
import { steer, useStream } from '../stream/hooks';
import { GoToTime } from './GoToTime';
import { jump, pauseAt, play, returnToLive } from './moment';
import styles from './PlaybackBar.module.css';
import { TimeSlider } from './TimeSlider';

const steps = [
  { ms: -60_000, text: '−1m', label: 'Back a minute' },
  { ms: -10_000, text: '−10s', label: 'Back ten seconds' },
  { ms: 10_000, text: '+10s', label: 'Forward ten seconds' },
  { ms: 60_000, text: '+1m', label: 'Forward a minute' },
];

function RecordingLabel({ recording }: { recording: Playback }): ReactNode {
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

function PastLabel({ at }: { at: number }): ReactNode {
  return (
    <p className={styles.label}>
      <IconHistory size={16} aria-hidden />
      <strong data-testid="playhead">
        The past: <Time at={at} precision="full" />
      </strong>
      <Button size="xs" onClick={returnToLive}>
        Back to live
      </Button>
    </p>
  );
}

/** A slider over days is too coarse to move through a crash. */
function Steps({ at, endsAt }: { at: number; endsAt: number }): ReactNode {
  return (
    <Button.Group>
      {steps.map(({ ms, text, label }) => (
        <Button
          key={ms}
          className={Math.abs(ms) < 60_000 ? styles.fine : undefined}
          variant="default"
          size="xs"
          px={8}
          title={label}
          disabled={at + ms >= endsAt}
          onClick={() => jump(at + ms)}
        >
          {text}
        </Button>
      ))}
    </Button.Group>
  );
}

export function PlaybackBar({ playback }: { playback: Playback | PastStatus }): ReactNode {
  // The controls show what was asked for at once; the data follows.
  const at = useStream((view) => view.wanted.at ?? view.now);
  const speed = useStream((view) => view.wanted.speed) ?? playback.speed;
  const [chosenSpeed, setChosenSpeed] = useState(1);
  const playing = speed > 0;
  const Icon = playing ? IconPlayerPauseFilled : IconPlayerPlayFilled;
  const isRecording = 'demo' in playback;

  function toggle(): void {
    if (playing) pauseAt(at);
    else play(isRecording && at >= playback.endsAt ? playback.startsAt : at, chosenSpeed);
  }

  function chooseSpeed(next: number): void {
    setChosenSpeed(next);
    // The past may just have reached the present, where a speed alone gets no answer.
    if (playing) steer(isRecording ? { speed: next } : { at, speed: next });
  }

  return (
    <section
      className={styles.bar}
      aria-label="Playback"
      data-past={!isRecording}
      data-testid={isRecording ? 'recording-notice' : 'past-notice'}
    >
      {isRecording ? <RecordingLabel recording={playback} /> : <PastLabel at={at} />}
      <div className={styles.controls}>
        <ActionIcon variant="default" size={30} aria-label={playing ? 'Pause' : 'Play'} onClick={toggle}>
          <Icon size={14} aria-hidden />
        </ActionIcon>
        <TimeSlider playback={playback} at={at} />
        {!isRecording && <Steps at={at} endsAt={playback.endsAt} />}
        <GoToTime />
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
