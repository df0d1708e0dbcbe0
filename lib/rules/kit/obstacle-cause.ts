import type { CauseId } from '../../view/finding';

const outOfMemory =
  /OOM-killed|memory limit too low|set memory limit \d{1,20} too low|[Mm]inimum memory limit|low on resource: memory/;
const ofImage =
  /\b(?:pull(?:ing)?|inspect|get sandbox|default) image|ErrImage|ImagePullBackOff|InvalidImageName|ImageInspectError|RegistryUnavailable|SignatureValidationFailed/i;
const ofMount =
  /error mounting|mounting \S{1,600} to rootfs|not a shared (?:or slave )?mount|subPath|mount source path|failed to mkdir|make mountpoint|invalid mount config|cannot find volume|: mount [`'"]|failed to (?:generate|apply) [\w ]{0,30}: failed to stat /i;
const ofConfig =
  /(?:secret|configmap)s? "[^"]{1,253}" (?:not found|is forbidden)|couldn't find key|CreateContainerConfigError|failed to sync (?:secret|configmap) cache/i;
const ofRuntime =
  /OCI runtime|(?:runc|crun|container) create failed|starting container process|unable to start container process|failed to (?:create containerd task|start container)|executable file|no command specified|unable to find user|StartError|ContainerCannotRun|RunContainerError|PostStartHook/i;
const kubeletRefusals =
  /^(?:OutOf\w{1,40}|UnexpectedAdmissionError|NodeAffinity|NodePorts|MatchNodeSelector|SysctlForbidden|AppArmor|TopologyAffinityError|SMTAlignmentError|PodOSNotSupported|Evicted)$/;

/** The one cause that a reason and message from Kubernetes speak of, if any. */
export function causeOf(reason: string, message: string): CauseId | null {
  const text = `${reason}: ${message}`;
  if (/^(?:FailedScheduling|Unschedulable|SchedulingGated|PodScheduled)$/.test(reason))
    return 'unschedulable';
  if (reason === 'FailedCreate' || reason === 'ReplicaFailure') return 'pod-rejected';
  if (/^Failed(?:Mount|AttachVolume|MapVolume)$/.test(reason)) return 'mount-failed';
  if (reason === 'Unhealthy') return null;
  if (outOfMemory.test(message)) return 'oom-killed';
  if (kubeletRefusals.test(reason) || /runAsNonRoot|breaks non-root policy/.test(message))
    return 'pod-rejected';
  if (ofImage.test(text)) return 'image-pull';
  if (
    /^(?:FailedCreatePodSandBox|NetworkNotReady)$/.test(reason) ||
    /SetupNetwork|CreatePodSandbox/.test(message)
  )
    return 'network-not-ready';
  if (ofMount.test(message)) return 'mount-failed';
  if (ofConfig.test(text)) return 'config-missing';
  return ofRuntime.test(text) ? 'exec-failed' : null;
}

/** The layers that the kubelet and the runtimes wrap an error in, outermost first. */
const wrappers =
  /^(?:Error: |rpc error: code = \w{1,30} desc = |Error response from daemon: |failed to (?:create containerd task|create shim(?: task)?|start container "[^"]{1,80}"): |OCI runtime \w{1,10} failed: |(?:runc|crun|container) create failed: |Container creation error: |time="[^"]{1,50}" level=\w{1,10} msg="|\w{1,30}\.go:\d{1,5}: |(?:starting container process|container init) caused:? "?|unable to start container process: |error during container init: )/;

/** A message without its wrappers and ids, so that its decisive words fit a summary. */
export function unwrapped(message: string): string {
  let text = message.replace(/\\{1,8}"/g, '"');
  for (let layer = 0; layer < 12; layer++) text = text.replace(wrappers, '');
  text = text.replace(/\b([0-9a-f]{12})[0-9a-f]{52}\b/g, '$1').replace(/: unknown$/, '');
  // A wrapper that opened a quotation leaves its closing mark behind.
  return text.split('"').length % 2 === 0 ? text.replace(/"$/, '') : text;
}
