import { Button, Popover } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import type { ControllerKey } from '../../lib/observations/key';
import { plural } from '../../lib/text/format';
import { chosenMoment } from '../stream/clock';
import { readStream } from '../stream/hooks';
import { basePath } from './base-path';
import { download } from './download';
import styles from './ExportButton.module.css';
import { hrefWith, momentParam } from './url';

/** Without a controller, it exports them all. */
export function ExportButton({ controller }: { controller?: ControllerKey }): ReactNode {
  const [waiting, setWaiting] = useState(false);
  const [failure, setFailure] = useState<string | null>(null);
  const [runsLeftOut, setRunsLeftOut] = useState(0);

  function dismiss(): void {
    setFailure(null);
    setRunsLeftOut(0);
  }

  async function save(): Promise<void> {
    dismiss();
    setWaiting(true);
    const params = { controller: controller ?? null, ...momentParam(chosenMoment(readStream())) };
    const outcome = await download(hrefWith(params, `${basePath}/api/export`));
    if ('failure' in outcome) setFailure(outcome.failure);
    else setRunsLeftOut(Number(outcome.headers.get('Whyz-Runs-Left-Out')));
    setWaiting(false);
  }

  return (
    <Popover
      opened={failure !== null || runsLeftOut > 0}
      onDismiss={dismiss}
      position="bottom-end"
      shadow="md"
      withRoles={false}
    >
      <Popover.Target>
        <Button
          aria-label="Export"
          className={controller === undefined ? styles.wide : undefined}
          variant="default"
          c="var(--text)"
          size={controller === undefined ? 'xs' : 'compact-xs'}
          leftSection={<IconDownload size={13} aria-hidden />}
          title={`Download a redacted recording of ${controller ?? 'every controller'}, which whyz --replay opens`}
          loading={waiting}
          onClick={() => void save()}
        >
          Export
        </Button>
      </Popover.Target>
      <Popover.Dropdown className={styles.failure}>
        {failure !== null && (
          <p role="alert" data-testid="export-failure">
            <strong>Nothing was exported.</strong> {failure}
          </p>
        )}
        {runsLeftOut > 0 && (
          <p role="alert" data-testid="export-partial">
            <strong data-partial>The export leaves out {plural(runsLeftOut, 'run')}.</strong> A recording
            holds only so much.
            {controller === undefined && ' Export from a controller’s page to get more of its runs.'}
          </p>
        )}
      </Popover.Dropdown>
    </Popover>
  );
}
