import type { ReactNode } from 'react';
import type { LeaseFact } from '../../lib/observations/facts';
import type { SignalName, SignalRoute } from '../../lib/observations/observation';
import { listOf, plural } from '../../lib/text/format';
import type { AttemptDetail, ControllerDetail, SignalStatus } from '../../lib/view/detail';
import { Step } from '../shared/Step';
import { Time } from '../shared/zone';
import styles from './Background.module.css';

const signalLabels: Record<SignalName, string> = {
  readyz: '/readyz',
  metrics: 'its metrics',
  log: 'its log',
  pprof: 'its goroutine dump',
};
const routeLabels: Record<SignalRoute, string> = {
  'pod-ip': 'by pod IP',
  proxy: 'through the API server’s proxy',
  'port-forward': 'by port-forward',
  prometheus: 'from Prometheus',
};

function describeReading(signals: SignalStatus[]): string {
  const read = signals
    .filter(({ available }) => available)
    .map(({ signal, route }) => signalLabels[signal] + (route ? ` ${routeLabels[route]}` : ''));
  return read.length > 0 ? `whyz reads ${listOf(read, Infinity)}.` : '';
}

function Placement({ run: { image, node, revision } }: { run: AttemptDetail }): ReactNode {
  if (!image) return null;
  return (
    <p>
      This run uses <b>{image}</b>
      {revision && `, from revision ${revision}`}
      {node && `, on node ${node}`}.
    </p>
  );
}

function Lease({ namespace, name, holder, renewedAt }: LeaseFact): ReactNode {
  return (
    <p>
      Lease{' '}
      <b>
        {namespace}/{name}
      </b>{' '}
      {holder ? `is held by ${holder}` : 'has no holder'}
      {renewedAt !== null && (
        <>
          , and was renewed at <Time at={renewedAt} />
        </>
      )}
      .
    </p>
  );
}

/** What is worth knowing by daylight. None of it colours the verdict. */
export function Background({ detail }: { detail: ControllerDetail }): ReactNode {
  const { focus, advice, leases, pickedBecause } = detail;
  const signals = focus?.signals ?? [];
  const missing = signals.filter(({ available }) => !available);
  return (
    <details className={styles.background} data-testid="background">
      <summary>
        <h2>About this controller</h2> {describeReading(signals)}
        {advice.length > 0 && ` It has ${plural(advice.length, 'suggestion')}.`}
      </summary>
      <div className={styles.text}>
        {focus && <Placement run={focus} />}
        {leases.map((lease, index) => (
          <Lease key={index} {...lease} />
        ))}
        {missing.map(({ signal, why, remedy }) => (
          <div key={signal}>
            whyz cannot read <b>{signalLabels[signal]}</b>. {why}
            {remedy && <Step step={remedy} />}
          </div>
        ))}
        {pickedBecause.length > 0 && <p>Why whyz watches it: {pickedBecause.join(' ')}</p>}
        {advice.length > 0 && <h3>Suggestions</h3>}
        {advice.map((step, index) => (
          <Step key={index} step={step} />
        ))}
      </div>
    </details>
  );
}
