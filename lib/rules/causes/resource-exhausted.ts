import { describe } from '../kit/commands';
import { pathIn } from '../kit/names';
import { blame } from '../kit/quote';
import { anyOf, firstWording } from '../kit/wording';
import type { CauseRule, Diagnosis } from '../rule';

const inotify = {
  lead: 'The node has run out of inotify watches or instances',
  advice: 'All pods of one user on a node share these limits. Raise them on the node:',
  command: 'sysctl -w fs.inotify.max_user_instances=1024 fs.inotify.max_user_watches=1048576',
};

const wordings: { pattern: RegExp; lead: string; advice: string; command?: string; watches?: true }[] = [
  {
    pattern:
      /inotify (?:watch(?:es)?|instances?) (?:limit )?(?:has been )?(?:reached|exceeded)|limit (?:on the total number )?(?:of|for number of) (?:inotify|file watchers)|file watch limit reached|MaxFilesWatch/i,
    ...inotify,
  },
  {
    pattern:
      /too many open files|\bE[MN]FILE\b|no file descriptors available|out of (?:file descriptors|file handles)|unable to allocate file descriptor/i,
    lead: 'It has run out of file descriptors',
    advice:
      'Raise the open-file limit in the container runtime. At startup the cause is more often the node’s inotify limit:',
    command: 'sysctl fs.inotify.max_user_instances fs.file-max',
    watches: true,
  },
  {
    pattern:
      /no space left on device|\bENOSPC\b|disk quota exceeded|\bEDQUOT\b|disk (?:is )?full|StorageFull|(?:not enough|insufficient|out of(?= disk)) (?:free )?(?:disk )?space|database space exceeded/i,
    lead: 'It has run out of space',
    advice:
      'Free or enlarge the volume. If it has room, check its inodes, and the node’s inotify watches, which fail with the same words:',
    command: 'sysctl fs.inotify.max_user_watches',
    watches: true,
  },
  {
    pattern: anyOf(
      /failed to create new OS thread|pthread_create failed(?!\W{1,3}(?:Operation not permitted|EPERM))|unable to create (?:new )?native thread|can't start new thread/,
      /(?:fork|clone|spawn|thread)[^\n]{0,120}(?:resource temporarily unavailable|EAGAIN)|cannot fork|fatal error: newosproc/,
    ),
    lead: 'It cannot start another thread or process',
    advice: 'Raise the kubelet’s podPidsLimit or the user’s process limit, or have it start fewer threads.',
  },
  {
    pattern:
      /cannot allocate memory|\bENOMEM\b|no buffer space available|\bENOBUFS\b|max virtual memory areas|mlock of signal stack failed|(?:memlock|file descriptors)[^\n]{0,60} is too low/i,
    lead: 'The kernel refused it memory or buffers',
    advice: 'Check the container’s memory limit, its locked-memory limit, and the node’s vm and net sysctls.',
  },
  {
    pattern:
      /exceeded quota: |too many (?:connections|clients already)|remaining connection slots|max number of clients reached|QuotaExceeded|code = ResourceExhausted/i,
    lead: 'A quota or connection limit is used up',
    advice: 'Raise the limit that the error names, or free some of what it counts.',
  },
];

const watching = /inotify|fsnotify|watch|notif/i;

export const resourceExhausted: CauseRule = {
  id: 'resource-exhausted',
  label: 'Resource exhausted',
  meaning:
    'It ran out of something other than its memory limit: files, inotify watches, disk, threads, buffers, a quota or connections.',
  signs:
    '`too many open files`, `no space left on device`, a thread that cannot start, and the like. From a file watcher, the first two mean the node’s inotify limits.',
  fix: 'Raise the limit that the finding names, or free some of what it counts.',
  fromError(error, attempt): Diagnosis | null {
    const found = firstWording(error.text, wordings);
    if (!found) return null;
    // inotify reports its own limits as a full disk or as too many files.
    const ofWatches = found.watches && watching.test(error.text) && !/socket|write|accept/.test(error.text);
    const { lead, advice, command } = ofWatches ? inotify : found;
    const path = pathIn(error.text, found.words);
    return blame(error, {
      lead,
      words: found.words,
      subject: path ? `${found.words} (${path})` : found.words,
      stated: !ofWatches || /inotify/i.test(error.text),
      nextSteps: [
        command ? { text: advice, command } : advice,
        describe(attempt, 'See its node, volumes and limits:'),
      ],
    });
  },
};
