import type { Settings } from '../observations/facts';
import type { WorkloadSummary } from './workload';

/** One entry of a `--config` file. */
export interface ConfiguredWorkload {
  namespace: string;
  /** Null for any kind. */
  kind: string | null;
  name: string;
  settings: Settings;
}

/** Later entries win over earlier ones, and annotations over both. */
export function withConfig(workload: WorkloadSummary, config: ConfiguredWorkload[]): WorkloadSummary {
  const { fact } = workload;
  const settings = config
    .filter(({ namespace, name }) => namespace === fact.namespace && name === fact.name)
    .filter(({ kind }) => kind === null || kind === fact.kind)
    .reduceRight((winning, entry) => ({ ...entry.settings, ...winning }), fact.settings);
  return settings === fact.settings ? workload : { ...workload, fact: { ...fact, settings } };
}
