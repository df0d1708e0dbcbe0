import { Button, Popover, TextInput } from '@mantine/core';
import { useState, type ReactNode, type SubmitEvent } from 'react';
import type { IncidentReport } from '../../lib/view/incident';
import { formatTime } from '../shared/time';
import { readTypedTime, typedTimeHelp } from '../shared/typed-time';
import { pushParams } from '../shared/url';
import { useZone } from '../shared/zone';
import { readStream } from '../stream/hooks';
import styles from './Incidents.module.css';
import { defaultPreset, presets, type Range } from './range';

function CustomRange({ report, onDone }: { report: IncidentReport | null; onDone: () => void }): ReactNode {
  const { zone } = useZone();
  const [texts, setTexts] = useState({
    from: report ? formatTime(report.from, zone, 'full') : '',
    to: report && report.to < report.now ? formatTime(report.to, zone, 'full') : '',
  });
  const [errors, setErrors] = useState<{ from?: string; to?: string }>({});

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const now = report?.now ?? readStream().now;
    const isOpenEnded = texts.to.trim() === '';
    const to = isOpenEnded ? now : readTypedTime(texts.to, zone, now);
    const from = readTypedTime(texts.from, zone, to ?? now);
    if (from === null) setErrors({ from: typedTimeHelp });
    else if (to === null) setErrors({ to: typedTimeHelp });
    else if (from >= Math.min(to, now))
      setErrors({ from: 'The range must begin before it ends, and in the past.' });
    else {
      pushParams({
        since: new Date(from).toISOString(),
        until: isOpenEnded ? null : new Date(to).toISOString(),
      });
      onDone();
    }
  }

  return (
    <form className={styles.custom} onSubmit={submit}>
      {(['from', 'to'] as const).map((end) => (
        <TextInput
          key={end}
          size="xs"
          label={`${end === 'from' ? 'From' : 'To'} (${zone === 'utc' ? 'UTC' : 'local'})`}
          placeholder={end === 'to' ? 'The latest' : undefined}
          autoComplete="off"
          value={texts[end]}
          error={errors[end]}
          onChange={(event) => setTexts({ ...texts, [end]: event.currentTarget.value })}
        />
      ))}
      <Button type="submit" size="xs">
        Show this range
      </Button>
    </form>
  );
}

export function RangePicker({
  range: { since, until },
  report,
  isRecording,
}: {
  range: Range;
  report: IncidentReport | null;
  isRecording: boolean;
}): ReactNode {
  const [opened, setOpened] = useState(false);
  // The empty choice is all of a recording.
  const choices = isRecording ? ['', ...presets.slice(0, 3)] : presets;
  const chosen = until === null ? (since ?? (isRecording ? '' : defaultPreset)) : null;
  return (
    <div className={styles.ranges} role="group" aria-label="Range">
      {choices.map((choice) => (
        <button
          key={choice}
          type="button"
          aria-pressed={choice === chosen}
          onClick={() => pushParams({ since: choice, until: null })}
        >
          {choice || 'All'}
        </button>
      ))}
      <Popover opened={opened} onChange={setOpened} shadow="md" trapFocus returnFocus>
        <Popover.Target>
          <button
            type="button"
            data-chosen={chosen === null || !choices.includes(chosen)}
            onClick={() => setOpened(!opened)}
          >
            Custom
          </button>
        </Popover.Target>
        <Popover.Dropdown>
          <CustomRange report={report} onDone={() => setOpened(false)} />
        </Popover.Dropdown>
      </Popover>
    </div>
  );
}
