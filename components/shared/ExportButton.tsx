import { Button, Popover } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import type { ControllerKey } from '../../lib/observations/key';
import { basePath } from './base-path';
import { download } from './download';
import styles from './ExportButton.module.css';

/** Without a controller, it exports them all. */
export function ExportButton({ controller }: { controller?: ControllerKey }): ReactNode {
  const [waiting, setWaiting] = useState(false);
  const [failure, setFailure] = useState<string | null>(null);
  const query = controller === undefined ? '' : `?controller=${encodeURIComponent(controller)}`;

  async function save(): Promise<void> {
    setFailure(null);
    setWaiting(true);
    setFailure(await download(`${basePath}/api/export${query}`));
    setWaiting(false);
  }

  return (
    <Popover
      opened={failure !== null}
      onDismiss={() => setFailure(null)}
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
        <p role="alert" data-testid="export-failure">
          <strong>Nothing was exported.</strong> {failure}
        </p>
      </Popover.Dropdown>
    </Popover>
  );
}
