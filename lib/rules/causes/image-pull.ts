import type { Attempt } from '../../attempt/attempt';
import { abridge } from '../../text/format';
import { containerLabel, describe, kubectl, isStaticPod, onContainer, step } from '../kit/commands';
import { unwrapped } from '../kit/obstacle-cause';
import { blockerOf } from '../kit/obstacles';
import type { Advice, CauseRule, Diagnosis } from '../rule';

const vague = /^(?:Error: \w{1,40}|Back-off pulling image "[^"]{0,500}")$/;
const preamble =
  /^(?:(?:Back-off pulling|failed to (?:pull and unpack|pull|resolve|apply default|inspect|get sandbox)|couldn't parse) (?:image |reference |tag ){1,2}"[^"]{0,500}"|ErrImagePull|Failed to create pod sandbox): /i;

const advice: [RegExp, string][] = [
  [
    /invalid reference|InvalidImageName|must be lowercase/i,
    'Retype the image’s name: look for capitals, an unexpanded variable or an invisible character.',
  ],
  [/NeverPull|policy of Never/, 'Load the image onto the node, or change imagePullPolicy from Never.'],
  [
    /toomanyrequests|\b429\b|rate limit|QPS exceeded/i,
    'The pulls are rate-limited. Pull with credentials, or from a mirror.',
  ],
  [
    /no match for platform|no matching manifest|no image found in/i,
    'Publish the image for the node’s architecture, or select nodes that it was built for.',
  ],
  [/x509|HTTP response to HTTPS/i, 'Make the node’s container runtime trust the registry’s certificate.'],
  [/no space left/i, 'Free disk space on the node.'],
  [
    /dial tcp|no such host|timeout|deadline exceeded|\b50[0234]\b/i,
    'Check that the node can reach the registry: DNS, proxy and firewall.',
  ],
];

function stepsFor(attempt: Attempt, said: string): Advice[] {
  if (/unauthorized|denied|forbidden|authoriz|no basic auth|\b40[13]\b/i.test(said)) {
    if (isStaticPod(attempt))
      return [
        'Check that the repository exists, and that the node’s own credentials may read it. A static pod can use no pull Secret.',
      ];
    const list = kubectl(attempt, 'get', 'secrets', '--field-selector=type=kubernetes.io/dockerconfigjson');
    return [
      step(
        'Check that the repository exists, and that imagePullSecrets names a Secret that may read it:',
        list,
      ),
    ];
  }
  const text = advice.find(([pattern]) => pattern.test(said))?.[1];
  if (text) return [text];
  const name = attempt.container?.name;
  return [
    step(
      'Check that the tag exists in the registry, or set one that does:',
      onContainer(attempt, ['set', 'image'], `${name}=IMAGE`),
    ),
  ];
}

export const imagePull: CauseRule = {
  id: 'image-pull',
  label: 'Image not pulled',
  meaning: 'The node cannot get the container’s image.',
  signs: '`ErrImagePull`, `ImagePullBackOff` or a related reason in the status or the events.',
  fix: 'Check the name and tag, the `imagePullSecrets`, and that the node can reach the registry.',
  traits: { mayClearWithinMs: 60_000, shared: 'cannot pull their images from HOST' },
  fromStatus(attempt): Diagnosis | null {
    const blocker = blockerOf(attempt, 'image-pull', vague);
    if (!blocker) return null;
    const { main, all, evidence } = blocker;
    const quoted = all
      .map(({ message }) => /\b(?:image|reference) (?:tag )?"([^"]{1,500})"/.exec(message)?.[1])
      .find(Boolean);
    const image = quoted || attempt.container?.image || null;
    const told = main.message !== '' && !vague.test(main.message);
    let why = told
      ? main.message
      : (all.find(({ reason }) => /Image/.test(reason))?.reason ?? 'ImagePullBackOff');
    for (let layer = 0; layer < 6; layer++) why = unwrapped(why).replace(preamble, '');
    const lead = `${containerLabel(attempt)} cannot pull ${image ? abridge(image, 110) : 'its image'}`;
    return {
      summary: `${lead}: ${abridge(why, Math.max(60, 238 - lead.length))}`,
      subject: image ?? (attempt.pod?.name || null),
      confidence: 'certain',
      evidence,
      nextSteps: [
        ...stepsFor(attempt, `${main.reason} ${why}`),
        !told && describe(attempt, 'The registry’s answer is in the pod’s events, after its next try:'),
      ],
    };
  },
};
