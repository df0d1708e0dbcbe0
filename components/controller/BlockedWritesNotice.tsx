import { IconHandStop } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { listOf } from '../../lib/text/format';
import type { BlockedWrites } from '../../lib/view/rollout';
import { Notice } from '../shared/Notice';
import { Step } from '../shared/Step';

/** It stands above the answer, because it hurts the whole cluster. The remedy is a last resort, so it is folded. */
export function BlockedWritesNotice({ blocked }: { blocked: BlockedWrites[] }): ReactNode {
  if (blocked.length === 0) return null;
  const writes = [...new Set(blocked.flatMap((each) => each.writes))];
  const where = blocked.every(({ narrowed }) => narrowed) ? ', where selectors match' : '';
  const remedies = (
    <ul>
      {blocked.map(({ webhook, writes, narrowed, remedy }, index) => (
        <li key={index}>
          {blocked.length > 1 && (
            <p>
              <code>{webhook}</code>: {writes.join('; ')}
              {narrowed && ', where its selectors match'}
            </p>
          )}
          <Step step={remedy} />
        </li>
      ))}
    </ul>
  );
  return (
    <Notice tone="failing" icon={IconHandStop} testId="blocked-writes">
      <p>
        <strong>
          The cluster now refuses {listOf(writes)}
          {where}.
        </strong>{' '}
        No pod is Ready to answer for {blocked.length === 1 ? 'webhook' : 'webhooks'}{' '}
        {listOf(blocked.map(({ webhook }) => webhook))}.
      </p>
      <details>
        <summary>How to let them through</summary>
        {remedies}
      </details>
    </Notice>
  );
}
