import type { Attempt } from '../../attempt/attempt';
import { abridge, listOf } from '../../text/format';
import { containerLabel, describe, kubectl, step } from '../kit/commands';
import { unwrapped } from '../kit/obstacle-cause';
import { blockerOf } from '../kit/obstacles';
import type { Advice, CauseRule, Diagnosis } from '../rule';

/** The kubelet's summary of a wait, and a hiccup of its own caches: another event has the reason. */
const vague = /^Unable to (?:attach or )?mount volumes|failed to sync \w{1,9} cache/;

function volumesIn(message: string): string[] {
  const one = /\bvolume(?:Mount)? "([^"]{1,253})"/.exec(message)?.[1];
  return one ? [one] : (/unmounted volumes=\[([^\]]{1,1000})\]/.exec(message)?.[1]?.split(' ') ?? []);
}

function reasonIn(message: string): string {
  const text = unwrapped(message)
    .replace(/^\w{1,20}Volume\.\w{1,30} failed for volume "[^"]{1,253}" ?(?:\([^)]{0,300}\) ?)?: /, '')
    .replace(/Mounting command: .{0,2000}?Output: /s, '');
  if (!text.startsWith('Unable to')) return unwrapped(text);
  return /\]: (.{1,1000})$/s.exec(text)?.[1] ?? 'timed out waiting for it';
}

function stepFor(attempt: Attempt, said: string): Advice {
  const [, kind, name] = /(secret|configmap)s? "([^"]{1,253})" not found/i.exec(said) ?? [];
  if (kind && name)
    return step(
      `Create ${kind} ${name} in the pod’s namespace, or find why whatever issues it has not. See those that exist:`,
      kubectl(attempt, 'get', `${kind.toLowerCase()}s`),
    );
  if (/non-existent \w{1,9} key/.test(said))
    return 'Add that key to the object, or take it out of the volume’s items.';
  if (/hostPath|shared (?:or slave )?mount|read-only file system/.test(said))
    return 'Prepare that path on the node, correct the volume’s path and type, or keep the pod off such nodes.';
  if (/Multi-Attach|already (?:exclusively )?attached/.test(said))
    return step(
      'Another node still holds the volume. Find it, and stop the pod that uses it there:',
      'kubectl get volumeattachments',
    );
  if (/registered CSI drivers|does not contain driver/.test(said))
    return step('Check that the CSI driver runs on the pod’s node:', 'kubectl get csinodes');
  return describe(attempt, 'Check the volume’s source, and where the container mounts it:');
}

export const mountFailed: CauseRule = {
  id: 'mount-failed',
  label: 'Mount failed',
  meaning: 'A volume cannot be attached or mounted.',
  signs: '`FailedMount` or `FailedAttachVolume` events for a pod that has not started.',
  fix: 'Create the Secret or ConfigMap that it names. Otherwise check the claim, the CSI driver on that node, and whether another node still holds the volume. A `hostPath` must exist with the stated type.',
  traits: { mayClearWithinMs: 90_000 },
  fromStatus(attempt): Diagnosis | null {
    const blocker = blockerOf(attempt, 'mount-failed', vague);
    if (!blocker) return null;
    const { main, all, evidence } = blocker;
    const [volume] = volumesIn(main.message);
    const volumes = [...new Set([main, ...all].flatMap(({ message }) => volumesIn(message)))];
    const lead = volume
      ? `Volume ${volume} cannot be mounted`
      : `${containerLabel(attempt)} cannot mount a volume`;
    return {
      summary: `${lead}: ${abridge(reasonIn(main.message), Math.max(80, 238 - lead.length))}`,
      subject: listOf(volumes, 5) || attempt.container?.name || null,
      confidence: 'certain',
      evidence,
      nextSteps: [stepFor(attempt, main.message)],
    };
  },
};
