import { operatorManifests } from './builders/operator';
import { operatorOf, type OperatorOptions } from './builders/operator-options';
import { scenarioOf, type Scenario } from './builders/scenario';

export interface LongBacklogOptions extends OperatorOptions {
  items?: number;
  /** Declared as `whyz/queue-limit`; `null` declares none. By default the backlog starts at 94% of it. */
  queueLimit?: number | null;
}

/** A sound operator that drains slowly. By default: ten minutes, the first 80 s above 80% of its limit. */
export function longBacklog(options: LongBacklogOptions = {}): Scenario {
  const { items = 300, queueLimit = Math.ceil((items * 16) / 15), ...rest } = options;
  const operator = operatorOf(
    {
      namespace: 'logistics',
      name: 'shipment-operator',
      version: '1.17.1',
      logFormat: 'slog',
      loops: [{ kind: 'Shipment', owns: ['ConfigMap'], resources: items }],
      workers: 2,
      workTime: '4s',
    },
    rest,
  );
  if (queueLimit !== null) {
    operator.annotations = { ...operator.annotations, 'whyz/queue-limit': String(queueLimit) };
  }
  return scenarioOf(operator, operatorManifests(operator));
}
