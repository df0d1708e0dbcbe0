import type { Attempt } from '../attempt/attempt';
import type { ContainerFact } from '../observations/facts';
import { containerLabel } from '../rules/kit/commands';
import { evidence } from '../rules/kit/evidence';
import { quantity, raiseLimit } from '../rules/kit/memory-limit';
import { formatBytes } from '../text/format';
import { unchecked, type Outcome, type Prospect } from './risk';

const id = 'oom-killed';

function limitOf({ container }: Attempt): number {
  return container?.memoryLimitBytes ?? Infinity;
}

function peakOf({ run }: Attempt): number {
  return run?.metrics.peakResident?.bytes ?? 0;
}

function ofContainer(prospect: Prospect, { name, memoryLimitBytes: limit }: ContainerFact): Outcome[] {
  const runs = prospect.all.filter(({ container, run }) => run && container?.name === name);
  const [newest] = runs;
  if (limit === null || !newest) return [];
  // A run that has got to work within the limit has proved it, whatever its resident memory: that counts shared pages too.
  const proven = runs.findIndex(
    (each) => limitOf(each) <= limit && !each.crashed && each.progress === 'working',
  );
  const since = proven === -1 ? runs : runs.slice(0, proven);
  const revision = since.find((each) => limitOf(each) > limit)?.pod?.revision;
  const [largest] = since
    .filter((each) => limitOf(each) > limit && each.pod?.revision === revision)
    .sort((a, b) => peakOf(b) - peakOf(a));
  const killed = since.find(
    (each) => each.run?.end?.reason === 'OOMKilled' && limitOf(each) >= limit && limitOf(each) < Infinity,
  );
  const isStillKilled =
    killed &&
    !prospect.spec.applied?.image &&
    since.slice(0, since.indexOf(killed)).every(({ progress }) => progress !== 'working');
  const from = largest && peakOf(largest) > limit ? largest : isStillKilled ? killed : null;
  if (!from) {
    const isLowered = largest !== undefined && limitOf(newest) > limit && peakOf(largest) === 0;
    return isLowered
      ? [
          unchecked(
            id,
            `The memory limit of container ${name} would fall to ${quantity(limit)}, and it exports no metric of its memory that whyz can read.`,
          ),
        ]
      : [];
  }
  const about = prospect.coming(from);
  const needed = from === largest ? peakOf(from) : limitOf(from);
  return [
    {
      id,
      about,
      summary: `${containerLabel(about)} would run out of memory at its limit of ${quantity(limit)}: it needed ${from === largest ? '' : 'more than '}${formatBytes(needed)}`,
      subject: name,
      confidence: 'likely',
      evidence: [
        from === largest
          ? evidence('metrics', `${formatBytes(needed)} was resident`, from.run?.metrics.peakResident?.at)
          : evidence('status', `It was OOMKilled at a limit of ${quantity(needed)}`, from.endedAt),
      ],
      nextSteps: [raiseLimit(about, needed)],
    },
  ];
}

export function oomKilled(prospect: Prospect): Outcome[] {
  return prospect.spec.containers.flatMap((container) => ofContainer(prospect, container));
}
