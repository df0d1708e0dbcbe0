import { IconEyeOff } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Unknown } from '../../lib/view/basis';
import { Step } from './Step';
import styles from './Unavailable.module.css';

/** Takes the place of a value that whyz could not see. */
export function Unavailable({ title = 'Not visible', value }: { title?: string; value: Unknown }): ReactNode {
  return (
    <div className={styles.unavailable} data-basis="unknown">
      <IconEyeOff size={16} aria-hidden />
      <div>
        <p>
          <strong>{title}:</strong> {value.why}
        </p>
        {value.remedy && <Step step={value.remedy} />}
      </div>
    </div>
  );
}
