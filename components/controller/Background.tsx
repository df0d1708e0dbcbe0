import type { ReactNode } from 'react';
import type { LeaseFact } from '../../lib/observations/facts';
import type { SignalName, SignalRoute } from '../../lib/observations/observation';
import type { ControllerDetail, SignalStatus } from '../../lib/view/detail';
import { Step } from '../shared/Step';
import { Time } from '../shared/zone';
import styles from './Background.module.css';

const signalLabels: Record<SignalName, string> = {
  readyz: '/readyz',
  metrics: 'Metrics',
  log: 'Log',
  pprof: 'Goroutine dump',
};
const routeLabels: Record<SignalRoute, string> = {
  prometheus: 'from Prometheus',
  'pod-ip': 'by pod IP',
  proxy: 'through the API server’s proxy',
  'port-forward': 'by port-forward',
};

function Group({ title, items }: { title: string; items: ReactNode[] }): ReactNode {
  if (items.length === 0) return null;
  return (
    <div>
      <h2>{title}</h2>
      <ul>
        {items.map((item, index) => (
          <li key={index}>{item}</li>
        ))}
      </ul>
    </div>
  );
}

function signalItem({ signal, available, route, why, remedy }: SignalStatus): ReactNode {
  const status = available
    ? `read${route ? ` ${routeLabels[route]}` : ''}`
    : `not available${why ? `: ${why}` : ''}`;
  return (
    <>
      <b>{signalLabels[signal]}</b> {status}
      {remedy && (
        <details>
          <summary>How to make it visible</summary>
          <Step step={remedy} />
        </details>
      )}
    </>
  );
}

function leaseItem({ namespace, name, holder, renewedAt }: LeaseFact): ReactNode {
  return (
    <>
      <b>
        {namespace}/{name}
      </b>{' '}
      {holder ? `held by ${holder}` : 'has no holder'}
      {renewedAt !== null && (
        <>
          , renewed at <Time at={renewedAt} />
        </>
      )}
    </>
  );
}

/** What is worth knowing by daylight. None of it colours the verdict. */
export function Background({ detail }: { detail: ControllerDetail }): ReactNode {
  const { focus } = detail;
  const placement = Object.entries({
    Image: focus?.image,
    Node: focus?.node,
    Revision: focus?.revision,
  }).filter(([, value]) => value);
  return (
    <section className={styles.background} aria-label="About this controller" data-testid="background">
      <Group
        title="Advice"
        items={detail.advice.map((step, index) => (
          <Step key={index} step={step} />
        ))}
      />
      <Group title="What whyz reads" items={focus?.signals.map(signalItem) ?? []} />
      <Group title="Leases" items={detail.leases.map(leaseItem)} />
      <Group
        title="This run"
        items={placement.map(([label, value]) => (
          <span key={label}>
            <b>{label}</b> {value}
          </span>
        ))}
      />
      <Group
        title="Why whyz watches it"
        items={detail.pickedBecause.length > 0 ? [detail.pickedBecause.join(' ')] : []}
      />
    </section>
  );
}
