import { ActionIcon, Button, Popover, TextInput } from '@mantine/core';
import { IconCalendarTime, IconHistory } from '@tabler/icons-react';
import { useState, type ReactNode, type SubmitEvent } from 'react';
import { formatDuration } from '../../lib/text/format';
import { formatTime } from '../shared/time';
import { readTypedTime, typedTimeHelp } from '../shared/typed-time';
import { useZone } from '../shared/zone';
import { readStream } from '../stream/hooks';
import { jump } from './moment';
import styles from './GoToTime.module.css';

const agoMs = [5 * 60_000, 3_600_000, 8 * 3_600_000];

/** The present, or the end of a recording. Stale data stands still, and the present does not. */
function latest(): number {
  const { source, now, staleForMs } = readStream();
  return (source?.recording ?? source?.past)?.endsAt ?? now + (staleForMs ?? 0);
}

function Form({ onGo }: { onGo: (at: number) => void }): ReactNode {
  const { zone } = useZone();
  const [text, setText] = useState(() => formatTime(readStream().now, zone, 'full'));
  const [error, setError] = useState<string | null>(null);
  const recording = readStream().source?.recording;

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const at = readTypedTime(text, zone, latest());
    if (at === null) setError(typedTimeHelp);
    else if (recording && (at < recording.startsAt || at > recording.endsAt))
      setError('The recording does not hold that time.');
    else if (at > latest()) setError('That time is still to come.');
    else onGo(at);
  }

  return (
    <form className={styles.form} onSubmit={submit}>
      <TextInput
        data-autofocus
        size="xs"
        label={`Time (${zone === 'utc' ? 'UTC' : 'local'})`}
        autoComplete="off"
        value={text}
        error={error}
        onFocus={(event) => event.currentTarget.select()}
        onChange={(event) => setText(event.currentTarget.value)}
      />
      <Button type="submit" size="xs">
        Go
      </Button>
      {!recording && (
        <div className={styles.ago}>
          {agoMs.map((ms) => (
            <Button key={ms} variant="default" size="compact-xs" onClick={() => onGo(latest() - ms)}>
              {formatDuration(ms)} ago
            </Button>
          ))}
        </div>
      )}
    </form>
  );
}

/** `entering`: it stands in the header of the present, and not in the playback bar. */
export function GoToTime({ entering = false }: { entering?: boolean }): ReactNode {
  const [opened, setOpened] = useState(false);
  const label = entering ? 'Look at an earlier time' : 'Go to a time';
  const Icon = entering ? IconHistory : IconCalendarTime;
  return (
    <Popover opened={opened} onChange={setOpened} shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <ActionIcon
          variant={entering ? 'subtle' : 'default'}
          color="gray"
          size={30}
          aria-label={label}
          title={label}
          onClick={() => setOpened(!opened)}
        >
          <Icon size={16} aria-hidden />
        </ActionIcon>
      </Popover.Target>
      <Popover.Dropdown>
        <Form
          onGo={(at) => {
            setOpened(false);
            jump(at);
          }}
        />
      </Popover.Dropdown>
    </Popover>
  );
}
