import { Button } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { ControllerKey } from '../../lib/observations/facts';
import { basePath } from './base-path';
import styles from './ExportButton.module.css';

/** Without a controller, it exports them all. */
export function ExportButton({ controller }: { controller?: ControllerKey }): ReactNode {
  const query = controller === undefined ? '' : `?controller=${encodeURIComponent(controller)}`;
  return (
    <Button
      component="a"
      href={`${basePath}/api/export${query}`}
      download
      aria-label="Export"
      className={controller === undefined ? styles.wide : undefined}
      variant="default"
      c="var(--text)"
      size={controller === undefined ? 'xs' : 'compact-xs'}
      leftSection={<IconDownload size={13} aria-hidden />}
      title={`Download a redacted recording of ${controller ?? 'every controller'}, which whyz --replay opens`}
    >
      Export
    </Button>
  );
}
