import { Button } from '@mantine/core';
import { IconX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { pushParams } from './url';

/** A filter that is in force. A click takes its parameter out of the address. */
export function FilterChip({ param, label }: { param: string; label: string }): ReactNode {
  return (
    <Button
      variant="default"
      size="xs"
      maw="100%"
      rightSection={<IconX size={12} />}
      aria-label={`Remove filter: ${label}`}
      onClick={() => pushParams({ [param]: null })}
    >
      {label}
    </Button>
  );
}
