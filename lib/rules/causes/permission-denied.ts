import { onWorkload, step } from '../kit/commands';
import { pathIn } from '../kit/names';
import { blame } from '../kit/quote';
import { anyOf, capture, firstWording } from '../kit/wording';
import type { CauseRule, Diagnosis } from '../rule';

const wordings = [
  {
    pattern: /read-?only ?file ?system|\bEROFS\b/i,
    advice: 'Mount an emptyDir where it writes, or drop readOnly from the mount or the root file system.',
  },
  {
    pattern: anyOf(
      /operation not permitted|\bEPERM\b|(?:must|needs? to) (?:be )?(?:run(?:ning)? as |be )root|requires? root|(?:root|superuser) privileges/,
      /(?:missing|requires?|needs?|lacks?|without)[^\n]{0,40}\b(?:CAP_[A-Z_]{3,20}|NET_ADMIN|SYS_ADMIN|NET_RAW)|(?:must|needs? to) (?:be|run)[^\n]{0,20} privileged|avc: {1,2}denied/,
    ),
    advice:
      'Add the capability that the call needs to its securityContext, and check its seccomp, AppArmor or SELinux profile.',
  },
  {
    pattern:
      /permission denied|\bEACCES\b|PermissionError|kind: PermissionDenied|(?:file\.AccessDeniedException|AccessDeniedException: (?=\/))|is not (?:writable|writeable|readable)|(?:no|not have) (?:write|read) (?:permission|access)|wrong ownership|\s\/[\w./-]{1,200}: access (?:is )?denied|No usable temporary directory|attempt to write a readonly database/i,
    advice:
      'Give its user access to the file: set fsGroup or runAsUser, or change the volume’s owner or defaultMode.',
  },
];

/** A server's refusal, in the same words as the kernel's. */
const remote =
  /Code: 40[13]|code = PermissionDenied|\(publickey|permission denied (?:for|to) (?:table|schema|database|relation|create)/i;

export const permissionDenied: CauseRule = {
  id: 'permission-denied',
  label: 'Denied by the OS',
  meaning: 'The operating system refused it a file, a port or a system call.',
  signs:
    '`permission denied`, `operation not permitted`, `read-only file system` or a missing capability. A server’s refusal in the same words is [credentials-rejected](#credentials-rejected).',
  fix: 'Set `fsGroup` or `runAsUser`, mount an `emptyDir` where it writes, add the capability, or listen on a port above 1023.',
  fromError(error, attempt): Diagnosis | null {
    const { text } = error;
    const found = firstWording(text, wordings);
    if (!found || remote.test(text)) return null;
    const port = capture(
      text,
      /listen (?:tcp|udp)[46]? (\S{1,60}): bind/,
      /(?:bind|listen)[^\n]{0,60}?([\d.]{0,15}:\d{2,4})\b/i,
    );
    const subject =
      port ??
      pathIn(text, found.words) ??
      capture(text, /\b(?:map|program) (\w{1,60}):/, /\b(CAP_[A-Z_]{3,20})/);
    return blame(error, {
      lead: `The OS denied it ${subject ? `access to ${subject}` : 'an operation'}`,
      words: found.words,
      subject,
      stated: true,
      nextSteps: [
        port ? 'Listen on a port above 1023, or add the NET_BIND_SERVICE capability.' : found.advice,
        step(
          'See the user and the capabilities that it runs with:',
          onWorkload(attempt, ['get'], '-o', 'jsonpath={..securityContext}'),
        ),
      ],
    });
  },
};
