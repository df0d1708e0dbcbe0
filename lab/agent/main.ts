// A stand-in for the kubelet, for every Node with the agent's label.
//
// A container is process 1 in its own PID namespace, so it ignores SIGTERM unless it handles it. Its root
// holds the host's /usr and libraries and the project folder, all read-only, plus its volumes. `command[0]`,
// or else the image's name, is looked up in .cache/lab/bin and then among the tools. An image named `whyz`
// runs dist/whyz.js, so the chart installs as it is.
//
// It imitates init containers, native sidecars, restart policies and back-off, probes, environments,
// volumes, termination messages, graceful deletion, events, logs and WebSocket port-forwards. What it cannot
// cause, a pod annotation scripts:
// - `lab.whyz/max-backoff: 10s` caps the restart back-off and the delay between mount attempts.
// - `lab.whyz/log-bytes: "2000"` rotates each log at that size, in place of 10 MiB.
// - `lab.whyz/oom-after: 3s` kills each run of the main containers after that long, as OOMKilled.
// - `lab.whyz/enforce-memory: "true"` kills a process whose resident memory is over its limit, as OOMKilled.
// - `lab.whyz/pull-error: TEXT` fails the image pull with that cause, until the annotation is removed.
// - `lab.whyz/scripted: "true"` reports the pod Running and Ready, with no process and no events.
//
// Where it differs from a real node:
// - Images, resource limits, `securityContext` (but for `readOnlyRootFilesystem`), lifecycle hooks, readiness
//   gates and a probe's `host` are ignored. A `hostNetwork` pod still gets its own address.
// - There is no kube-proxy and no cluster DNS, so cluster IPs lead nowhere.
// - There is no volume provisioner, so a claim needs a PersistentVolume from the test.
// - kubectl's `exec`, `attach` and `port-forward` use protocols that it does not speak.
// - A gRPC probe only opens a connection, and volumes of unknown types are empty folders.
// - Similar events are not combined, and log timestamps have millisecond precision.
import { rmSync } from 'node:fs';
import { ApiClient } from '../cluster/api';
import { AGENT_LABEL, BULK_LABEL, labPath } from '../cluster/layout';
import { clockOffsetOf } from './clock';
import { NetworkPlugin } from './network-plugin';
import { keepNodeAlive, type StoredNode } from './node';
import type { BoundPod } from './pod';
import { PodRunner } from './pod-runner';
import { startKubeletServer } from './server';
import { follow } from './watch';

const api = new ApiClient();
const nodes = new Map<string, { serving: AbortController; network: NetworkPlugin; clockOffsetMs: number }>();
const runners = new Map<string, PodRunner>();
/** Pods on nodes that are not ours, or that we have not heard of yet. */
const unclaimed = new Map<string, BoundPod>();

function nodeUpdated(node: StoredNode): void {
  if (nodes.has(node.metadata.name)) return;
  const serving = new AbortController();
  const network = new NetworkPlugin(node.metadata);
  nodes.set(node.metadata.name, { serving, network, clockOffsetMs: clockOffsetOf(node.metadata) });
  void keepNodeAlive(api, node, network, serving.signal);
  for (const pod of unclaimed.values()) podUpdated(pod);
}

function nodeDeleted({ metadata: { name } }: StoredNode): void {
  nodes.get(name)?.serving.abort();
  nodes.delete(name);
  // A later node of this name is a new machine.
  rmSync(labPath('nodes', name), { recursive: true, force: true, maxRetries: 3 });
}

function podUpdated(pod: BoundPod): void {
  const { uid } = pod.metadata;
  const runner = runners.get(uid);
  if (runner) return runner.update(pod);
  const node = nodes.get(pod.spec.nodeName);
  if (!node) return void unclaimed.set(uid, pod);
  unclaimed.delete(uid);
  runners.set(uid, new PodRunner(api, pod, node.network, node.clockOffsetMs));
}

function podDeleted(pod: BoundPod): void {
  const { uid } = pod.metadata;
  runners.get(uid)?.update(pod);
  runners.get(uid)?.stop();
  runners.delete(uid);
  unclaimed.delete(uid);
}

function findPod(namespace: string, name: string): PodRunner | undefined {
  return [...runners.values()].find(
    ({ context: { pod } }) => pod.metadata.namespace === namespace && pod.metadata.name === name,
  );
}

await startKubeletServer(findPod);
await Promise.all([
  follow(api, `/api/v1/nodes?labelSelector=${AGENT_LABEL}%3Dtrue`, {
    updated: nodeUpdated,
    deleted: nodeDeleted,
  }),
  follow(api, `/api/v1/pods?fieldSelector=spec.nodeName!%3D&labelSelector=!${BULK_LABEL}`, {
    updated: podUpdated,
    deleted: podDeleted,
  }),
]);
