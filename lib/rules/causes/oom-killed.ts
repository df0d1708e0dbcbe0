import { formatBytes } from '../../text/format';
import { describe, onWorkload, step } from '../kit/commands';
import { evidence } from '../kit/evidence';
import type { CauseRule, Diagnosis } from '../rule';

export const oomKilled: CauseRule = {
  id: 'oom-killed',
  fromStatus(attempt): Diagnosis | null {
    const { run, container, sync } = attempt;
    // Exit code 137 alone is any SIGKILL.
    if (run?.end?.reason !== 'OOMKilled') return null;
    const limit = container?.memoryLimitBytes ?? null;
    const resident = run.metrics.latest?.residentBytes ?? null;
    const when = sync.state === 'pending' ? ' while filling its caches' : '';
    const where = limit === null ? '' : ` at its limit of ${formatBytes(limit)}`;
    const doubled = `--limits=memory=${Math.ceil((limit ?? 0) / 2 ** 19)}Mi`;
    return {
      summary: `${container ? `Container ${container.name}` : 'It'} ran out of memory${where}${when}`,
      subject: container?.name ?? null,
      confidence: 'certain',
      evidence:
        resident === null
          ? []
          : [
              evidence(
                'metrics',
                `${formatBytes(resident)} resident at the last scrape`,
                run.metrics.latestAt,
              ),
            ],
      nextSteps: [
        container && limit !== null
          ? step(
              'Raise its memory limit; this doubles it:',
              onWorkload(attempt, ['set', 'resources'], '-c', container.name, doubled),
            )
          : describe(attempt, 'No memory limit is known, so its node may have run out. See where it ran:'),
        {
          text: 'Caches grow with the cluster. If it keeps needing more, narrow its watches by namespace or label.',
        },
      ],
    };
  },
};
