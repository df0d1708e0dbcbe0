import type { V1PodTemplateSpec } from '@kubernetes/client-node';

/** Work for the control plane's components: pods with no process. */
export function idlePod(schedulerName?: string): V1PodTemplateSpec {
  return {
    metadata: { labels: { app: 'idle' }, annotations: { 'lab.whyz/scripted': 'true' } },
    spec: { schedulerName, containers: [{ name: 'main', image: 'registry.example/webapp:v1' }] },
  };
}
