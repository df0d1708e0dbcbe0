import { setTimeout as sleep } from 'node:timers/promises';
import { LOGS } from '../../../server/collect/limits';
import { startWhyz } from '../../e2e/whyz';
import { untilRightAnswer } from '../answers';
import { podsText, SIZES } from '../cluster/sizes';
import { startCountingProxy, type CountedRequest } from '../counting-proxy';
import type { Row, SizedMeasure } from '../measure';
import { usageOf } from '../processes';

/** The routes that whyz takes by itself when it runs as a pod. */
const IN_CLUSTER = ['--reach', 'pod-ip', '--reach', 'proxy', '--reach', 'port-forward'];
const SETTLE_MS = 10_000;
/** One whole round of reading the steady pods' logs. */
const WINDOW_SECONDS = LOGS.catchUpMs / 1000;

/** The requests of `whyz serve` once it has surveyed the cluster, while five controllers go on crashing. */
export const load: SizedMeasure = {
  id: 'load',
  async runAt(cluster): Promise<Row[]> {
    if (cluster.pods < SIZES.large) return [];
    const proxy = await startCountingProxy();
    const whyz = await startWhyz(['--kubeconfig', proxy.kubeconfig, ...IN_CLUSTER]);
    try {
      await untilRightAnswer(whyz, cluster);
      await sleep(SETTLE_MS);
      const [surveyRequests, before] = [proxy.requests.length, usageOf(whyz.pid)];
      await sleep(WINDOW_SECONDS * 1000);
      const rates = ratesOf(
        proxy.requests.slice(surveyRequests),
        proxy.requests.filter(({ open }) => open),
      );
      return [
        {
          label: `API requests in-cluster, ${podsText(cluster.pods)}`,
          measured: { value: rates.watches + rates.logs + rates.others, unit: 'requests/s' },
          target: { of: 'value', atMost: 2 },
          details: {
            ...rates,
            surveyRequests,
            cpuShare: (usageOf(whyz.pid).cpuSeconds - before.cpuSeconds) / WINDOW_SECONDS,
          },
        },
      ];
    } finally {
      await whyz.stop();
      proxy.stop();
    }
  },
};

const isWatch = ({ url }: CountedRequest): boolean => url.searchParams.has('watch');

/** A watch can outlast the window, so watches count at least at the rate at which the open ones expire. */
function ratesOf(
  sent: CountedRequest[],
  open: CountedRequest[],
): Record<'watches' | 'logs' | 'others', number> {
  const watches = sent.filter(isWatch).length;
  const logs = sent.filter(({ url }) => url.pathname.endsWith('/log')).length;
  const expiring = open
    .filter(isWatch)
    .reduce((sum, { url }) => sum + 1 / Number(url.searchParams.get('timeoutSeconds')), 0);
  return {
    watches: Math.max(watches / WINDOW_SECONDS, expiring),
    logs: logs / WINDOW_SECONDS,
    others: (sent.length - watches - logs) / WINDOW_SECONDS,
  };
}
