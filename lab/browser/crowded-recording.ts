import { epoch, probeFact, rolloutFact } from '../../lib/testing/facts';
import * as lines from '../../lib/testing/lines';
import type { FakeCluster } from '../../lib/testing/fake-cluster';
import type { Recording } from '../../server/recording/format';
import { recordFakes, type Begin } from './fake-recording';

/** As long as Kubernetes allows, with nowhere to break a line. */
const long = (start: string): string => start.padEnd(63, 'ofanunreasonablylongname');
const times = (count: number): number[] => [...Array(count).keys()];

const namespace = long('namespace');
export const crowdedKey = `${namespace}/Deployment/${long('operator')}`;

const deaths = [
  { line: lines.goPanic(long('assignment'), long('reconcile')), code: 2 },
  { line: lines.error('unable to start', 'listen tcp :8080: bind: address already in use'), code: 1 },
  { line: 'exec /manager: exec format error', code: 1 },
  { line: `flag provided but not defined: -${long('flag')}`, code: 2 },
  { line: lines.info('loading'), code: 137, reason: 'OOMKilled' },
];

function changeEverything(fake: FakeCluster): void {
  const revisions = [2, 1].map((number) => ({
    hash: `r${number}`,
    number,
    createdAt: epoch,
    fields: ['image', ...times(9).map((index) => `env ${long(`SETTING${index}`)}`)].map((what) => ({
      container: long('manager'),
      what,
      value: `${long('registry')}/${long('image')}:${number}`,
    })),
  }));
  fake.observe({ type: 'revisions', controller: fake.key, revisions });
}

/** It has too many runs, sources, checks, queues and log lines, each with a long name. */
function overgrown(begin: Begin): void {
  const fake = begin({ namespace, name: long('operator'), rollout: rolloutFact({ available: 0 }) });
  fake
    .wait(1)
    .observe({ type: 'connected', cluster: `arn:aws:eks:eu-west-1:1:cluster/${long('production')}` });
  changeEverything(fake);
  const pod = fake.pod(
    long('operatorpod'),
    { name: long('manager'), probes: { startup: null, liveness: null, readiness: probeFact() } },
    { namespace, node: long('node'), revision: 'r2' },
  );
  for (const { line, code, reason } of times(3).flatMap(() => deaths)) {
    pod.start();
    fake.wait(8);
    pod.log(line).exit(code, reason);
    fake.wait(40);
  }
  pod
    .start()
    .log(...times(30).map((index) => lines.sourceStarted(long(`Kind${index}`), long(`loop${index % 4}`))));
  for (const step of times(12)) {
    fake.wait(10);
    pod.log(...times(3).map((index) => lines.info(long('message'), { [long('field')]: index })));
    pod.readyz(Object.fromEntries(times(9).map((i) => [long(`check${i}`), i < 2 ? long('reason') : null])));
    pod.metrics({ name: long('queue'), depth: step * 110_000, capacity: 2_000_000 });
  }
  pod.event(long('Reason'), long('message'));
  pod.log(lines.syncTimedOut(long('Kind0'), long('loop0'))).exit(1);
}

/** A cluster of long names and far too much of everything, with `others` controllers beside `crowdedKey`. */
export function crowdedRecording(others: number): Recording {
  return recordFakes(850, (begin) => {
    for (const index of times(others)) {
      const name = long(`other${index}`);
      const death = deaths[index % (deaths.length + 2)];
      const fake = begin({ uid: name, namespace, name, ready: death ? 0 : 1 }).wait((index * 37) % 800);
      const pod = fake.pod(name, {}, { namespace }).start();
      if (death) pod.log(death.line).exit(death.code, death.reason);
      else pod.log(lines.sourceStarted('Pod'), lines.workersStarted()).ready();
    }
    overgrown(begin);
    begin({ uid: 'podless', name: 'podless' }).observe({ type: 'surveyed', workloadsSeen: others + 2 });
  });
}
