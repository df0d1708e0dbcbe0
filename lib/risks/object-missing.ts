import type { NextStart } from '../observations/next-start';
import { kubectl, step } from '../rules/kit/commands';
import { evidence } from '../rules/kit/evidence';
import { provideAccount, provideConfig } from '../rules/kit/provide';
import { unread, type Outcome, type Prospect, type Risk } from './risk';

/** Admission refuses a pod without its account, and the scheduler one without its claim. The kubelet meets the rest. */
function riskOf(
  prospect: Prospect,
  { kind, name, key, container, volume, lacks }: NextStart['absent'][number],
): Risk {
  const about = prospect.coming();
  const lacking = lacks === 'key' ? key : null;
  const what = lacking ? `${kind} ${name} has no key ${lacking}` : `${kind} ${name} does not exist`;
  const user = volume
    ? `Volume ${volume}`
    : container
      ? `The environment of container ${container}`
      : 'Its pod template';
  const common = {
    about,
    confidence: 'certain',
    evidence: [
      evidence('cluster', `${user} requires ${lacking ? `the key ${lacking} of ` : ''}${kind} ${name}`),
      evidence('cluster', `${what}${lacking ? '' : ` in ${prospect.needs.workload.namespace}`}`),
    ],
  } satisfies Partial<Risk>;
  if (kind === 'ServiceAccount')
    return {
      ...common,
      id: 'pod-rejected',
      summary: `Its pods would be refused: ${what}`,
      subject: `service account ${name}`,
      nextSteps: [provideAccount(about, name)],
    };
  if (kind === 'PersistentVolumeClaim') {
    const create = step(
      `Create the claim ${name}, or correct the reference. See those that exist:`,
      kubectl(about, 'get', 'pvc'),
    );
    return {
      ...common,
      id: 'unschedulable',
      summary: `Its pods could not be scheduled: ${what}`,
      subject: `claim ${name}`,
      nextSteps: [create],
    };
  }
  const nextSteps = [provideConfig(about, kind, name, lacking)];
  if (volume)
    return {
      ...common,
      id: 'mount-failed',
      summary: `Volume ${volume} could not be mounted: ${what}`,
      subject: volume,
      nextSteps,
    };
  const subject = `${kind} ${name}${lacking ? `, key ${lacking}` : ''}`;
  return {
    ...common,
    id: 'config-missing',
    summary: `Container ${container} would lack configuration: ${what}`,
    subject,
    nextSteps,
  };
}

export function objectMissing(prospect: Prospect): Outcome[] {
  return [
    ...prospect.next.absent.map((each) => riskOf(prospect, each)),
    ...unread(prospect, 'references', 'config-missing'),
  ];
}
