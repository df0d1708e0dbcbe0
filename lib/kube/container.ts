import type {
  V1Container,
  V1ContainerStateTerminated,
  V1ContainerStatus,
  V1Pod,
  V1Probe,
} from '@kubernetes/client-node';
import type { ContainerFact, ContainerState, ProbeFact, TerminatedState } from '../observations/facts';
import { parseQuantity } from '../parse/quantity';
import { redact, redactArgs } from '../parse/redact';
import { textOf, timeOf, type Raw } from './raw';

/** Init containers first, in order. */
export function containerFacts(pod: Raw<V1Pod>): ContainerFact[] {
  const init = (pod.spec?.initContainers ?? []).map((container) =>
    containerFact(pod, container, container.restartPolicy === 'Always' ? 'sidecar' : 'init'),
  );
  return [...init, ...(pod.spec?.containers ?? []).map((container) => containerFact(pod, container, 'main'))];
}

export function commandLineOf(container: Raw<V1Container>): string[] {
  return [...(container.command ?? []), ...(container.args ?? [])];
}

/** The number of an HTTP probe's port, which may be given by name. */
export function probePort(container: Raw<V1Container>, probe: Raw<V1Probe> | undefined): number | null {
  const port = probe?.httpGet?.port;
  if (port === undefined) return null;
  if (typeof port === 'number') return port;
  return container.ports?.find(({ name }) => name === port)?.containerPort ?? (Number(port) || null);
}

function containerFact(
  pod: Raw<V1Pod>,
  container: Raw<V1Container>,
  role: ContainerFact['role'],
): ContainerFact {
  const statuses = role === 'main' ? pod.status?.containerStatuses : pod.status?.initContainerStatuses;
  const status = statuses?.find(({ name }) => name === container.name);
  const owner = `${pod.metadata?.uid}/${container.name}`;
  const last = status?.lastState?.terminated;
  const { runAsUser, runAsNonRoot } = { ...pod.spec?.securityContext, ...container.securityContext };
  const memoryLimit = container.resources?.limits?.memory;
  return {
    name: container.name,
    role,
    image: redact(container.image ?? ''),
    args: redactArgs(commandLineOf(container)),
    ports: (container.ports ?? [])
      .filter(({ protocol }) => (protocol ?? 'TCP') === 'TCP')
      .map(({ name, containerPort }) => ({ name: name ?? null, port: containerPort })),
    probes: {
      startup: probeFact(container, container.startupProbe),
      liveness: probeFact(container, container.livenessProbe),
      readiness: probeFact(container, container.readinessProbe),
    },
    memoryLimitBytes: memoryLimit === undefined ? null : parseQuantity(memoryLimit),
    hostPaths: (container.volumeMounts ?? []).flatMap((mount) => {
      const path = pod.spec?.volumes?.find(({ name }) => name === mount.name)?.hostPath?.path;
      return path === undefined ? [] : [redact(path)];
    }),
    runAs: { user: runAsUser ?? null, nonRoot: runAsNonRoot ?? false },
    ready: status?.ready ?? false,
    restartCount: status?.restartCount ?? 0,
    state: stateOf(status, owner),
    lastState: last ? terminatedState(last, owner) : null,
  };
}

function probeFact(container: Raw<V1Container>, probe: Raw<V1Probe> | undefined): ProbeFact | null {
  if (!probe) return null;
  const port = probePort(container, probe);
  const scheme = probe.httpGet?.scheme === 'HTTPS' ? 'https' : 'http';
  const path = redact(probe.httpGet?.path ?? '/');
  return {
    http: port === null ? null : { scheme, port, path: path.startsWith('/') ? path : `/${path}` },
    initialDelayMs: (probe.initialDelaySeconds ?? 0) * 1000,
    periodMs: (probe.periodSeconds ?? 10) * 1000,
    timeoutMs: (probe.timeoutSeconds ?? 1) * 1000,
    failureThreshold: probe.failureThreshold ?? 3,
  };
}

function stateOf(status: Raw<V1ContainerStatus> | undefined, owner: string): ContainerState {
  const { running, terminated, waiting } = status?.state ?? {};
  if (terminated) return terminatedState(terminated, owner, status?.containerID);
  if (running) {
    const runId = status?.containerID || `${owner}@${running.startedAt}`;
    return { kind: 'running', runId, startedAt: timeOf(running.startedAt) };
  }
  return { kind: 'waiting', reason: textOf(waiting?.reason), message: textOf(waiting?.message) };
}

function terminatedState(
  state: Raw<V1ContainerStateTerminated>,
  owner: string,
  currentId?: string,
): TerminatedState {
  return {
    kind: 'terminated',
    // A state that the kubelet made up has no container ID.
    runId: state.containerID || currentId || `${owner}@${state.startedAt ?? state.finishedAt ?? 'unknown'}`,
    startedAt: timeOf(state.startedAt),
    finishedAt: timeOf(state.finishedAt),
    exitCode: state.exitCode,
    reason: textOf(state.reason),
    message: textOf(state.message),
  };
}
