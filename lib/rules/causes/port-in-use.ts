import { describe, podsOnNode } from '../kit/commands';
import { blame } from '../kit/quote';
import { anyOf, capture } from '../kit/wording';
import type { CauseRule, Diagnosis } from '../rule';

const taken = anyOf(
  /address (?:is )?(?:already )?in use|EADDRINUSE|AddrInUse|PortInUseException|Only one usage of each socket address/,
  /\bport(?:\(s\)|s)?\W{1,3}(?:\d{2,5}\W{1,3})?(?:(?:is|was|are|seems? to be) )?(?:already (?:in use|bound|allocated|taken|used)|in use|occupied)/,
  /:\d{2,5} (?:is )?already (?:in use|bound)|another (?:process|program) is (?:already )?listening/,
);

function addressIn(text: string): string | null {
  const address = capture(
    text,
    /listen (?:tcp|udp|unix)[46]? (\S{1,260}): bind/,
    /(?<![\w.:])((?:(?:\d{1,3}\.){3}\d{1,3}|localhost|\[[\da-f:]{2,45}\]|::|\*)?:\d{2,5})\b/,
  );
  if (address) return address;
  const port = capture(text, /\bport(?:\(s\)|s)?(?: already bound)?\W{1,4}(\d{2,5})\b/i, /', (\d{2,5})[,)]/);
  return port ? `:${port}` : capture(text, /(\/[\w./-]{1,200}\.sock)\b/);
}

export const portInUse: CauseRule = {
  id: 'port-in-use',
  label: 'Port in use',
  meaning: 'Another listener holds its address.',
  signs: '`address already in use`, `EADDRINUSE` and their relatives, for a port or a Unix socket.',
  fix: 'Give it another port. A pod’s containers share their ports, and with `hostNetwork` the holder may be any process on the node. Remove a socket file that an earlier run left.',
  traits: { mayClearWithinMs: 90_000 },
  fromError(error, attempt): Diagnosis | null {
    const words = taken.exec(error.text)?.[0];
    if (!words) return null;
    const address = addressIn(error.text) ?? addressIn(error.context.split('\n').reverse().join('\n'));
    return blame(error, {
      lead: `${address ? `The address ${address}` : 'The address that it listens on'} is taken`,
      words,
      subject: address,
      stated: true,
      nextSteps: address?.startsWith('/')
        ? [`Remove ${address} if an earlier run left it, or stop the other process that serves it.`]
        : [
            describe(
              attempt,
              'Give it another port. A pod’s containers share their ports, so look for a second listener:',
            ),
            {
              text: 'With hostNetwork the port is the node’s. Look there for its holder, which may be this pod’s predecessor:',
              command: podsOnNode(attempt),
            },
          ],
    });
  },
};
