import { shellCommand } from '../../text/shell';
import { asArgument, pathIn } from '../kit/names';
import { blame } from '../kit/quote';
import { anyOf, capture, firstWording } from '../kit/wording';
import type { CauseRule, Diagnosis } from '../rule';

const absent = String.raw`(?:no such (?:file|device)|(?:not|n't) (?:found|mounted|enabled|supported|available|loaded|present)|does(?: not|n't) exist|unsupported|missing)`;
const lacking = (thing: string): RegExp =>
  new RegExp(String.raw`(?:${thing})[^\n]{0,120}?${absent}|${absent}[^\n]{0,60}?(?:${thing})`);

const wordings = [
  {
    pattern: anyOf(
      /Module \S{1,60} not found in|modprobe: (?:FATAL|ERROR|can't|module)|could not (?:insert (?:module|')|load module \w{1,60}: exit)|invalid module format|Unknown device type/,
      /(?:load|insert)\w{0,3} (?:the )?(?:\S{1,40} )?kernel module|kernel headers/,
      lacking('kernel modules?|/lib/modules'),
    ),
    lead: 'The node lacks a kernel module',
    advice: 'Install and load the module on the node, or use a node image that has it.',
  },
  {
    pattern: anyOf(
      /no BTF found|unknown func bpf_|BPF verifier|(?:create map|map create|load program): invalid argument|failed to find valid kernel BTF/,
      lacking(String.raw`\bBTF\b|\be?BPF\b|bpffs|debugfs|tracefs|kprobe`),
    ),
    lead: 'The node’s kernel lacks an eBPF feature',
    advice: 'Use a kernel built with BTF and the BPF features that it needs, with bpffs and tracefs mounted.',
  },
  {
    pattern: anyOf(
      /can't initialize ip6?tables table|do you need to insmod|Couldn't load (?:match|target)|No chain\/target\/match|is incompatible, use 'nft'|Could not fetch rule set generation|RULE_APPEND failed|Cannot open session to kernel|Failed to initialize nft/,
      lacking(String.raw`\bip6?tables\b|\bnf_?tables\b|\bipset\b|\bipvs\b|conntrack`),
    ),
    lead: 'The node’s packet filter does not fit',
    advice:
      'Match its iptables mode (legacy or nft) to the node’s, and load the netfilter modules that it needs.',
  },
  {
    pattern: anyOf(
      /(?:requires?|needs?|expects?|only (?:supports?|(?:works|runs) (?:with|on))) (?:the )?(?:cgroups? ?v[12]|unified (?:cgroup )?hierarchy)|cgroups? ?v[12][^\n]{0,30}(?:required|needed|no longer supported)|(?:cannot|failed to|unable to) find (?:\w{1,20} ){0,2}cgroup/,
      lacking('cgroup'),
    ),
    lead: 'The node’s cgroups do not fit',
    advice:
      'Use a release that supports the node’s cgroup version, or enable the cgroup controller that it needs.',
  },
  {
    pattern:
      /CPU does not support|CPU ISA level is lower|can only be run on \w{1,10} processors|(?:processors?|CPU) with[^\n]{0,40} support|x86-64-v[234]|illegal instruction|SIGILL|\b(?:AVX\w{0,4}|SSE4[\w.]{0,3})\b[^\n]{0,40}(?:support|required|available)|unsupported (?:system page size|CPU|architecture)/i,
    lead: 'The node’s CPU lacks a feature',
    advice:
      'Use an image built for an older CPU, or pass the host’s CPU features through to the virtual machine.',
  },
  {
    pattern: anyOf(
      /NVML[^\n]{0,60}(?:not found|NOT_FOUND|not loaded|mismatch)|(?:initialize|load) NVML|no (?:CUDA-capable |NVIDIA |GPU |SR-IOV )(?:devices?|driver)|driver version is insufficient|no such device|\bENODEV\b/,
      lacking(String.raw`(?<![\w.])/(?:dev|sys|proc/sys)/(?!null|std|termination)\w`),
    ),
    lead: 'The node lacks a device or kernel interface',
    advice: 'Install its driver or module on the node, and check that the pod mounts it.',
  },
  {
    pattern: anyOf(
      /kernel[^\n]{0,60}(?:too old|not supported|unsupported|(?:does not|doesn't) support|or (?:newer|later|higher)|is required)|(?:unsupported|requires?|needs|minimum|minimal)[^\n]{0,25} kernel|not supported by (?:the |this |your )?kernel/,
      /is not a shared (?:or slave )?mount|installed on the (?:host|node)/,
      /address family not supported|protocol not (?:supported|available)|function not implemented|\b(?:ENOSYS|EAFNOSUPPORT|EOPNOTSUPP)\b/,
      /(?:link|netlink|vxlan|wireguard|route|xdp|qdisc|mount|sockopt|interface|device)[^\n]{0,100}operation not supported/,
    ),
    lead: 'The node’s kernel lacks a feature',
    advice: 'Upgrade the kernel or enable the feature, or turn off the option that needs it.',
  },
];

/** Unprivileged, the same calls fail on any node. */
const otherRoot =
  /permission denied|operation not permitted|must be root|read-only file system|executable file not found|command not found/i;

export const nodeUnsupported: CauseRule = {
  id: 'node-unsupported',
  label: 'Node unsupported',
  meaning: 'The node’s kernel or hardware lacks something that it needs.',
  signs:
    'An error about a kernel module, eBPF or BTF, the iptables mode, cgroups, a CPU feature or a device. One that also says `permission denied` does not count, because it would fail on any node.',
  fix: 'Install or enable the feature on the node, or keep the pod off such nodes with a `nodeSelector`.',
  fromError(error, attempt): Diagnosis | null {
    const { text, context } = error;
    const bare = /operation not supported/i.exec(text)?.[0];
    const own = firstWording(text, wordings);
    // A failed modprobe just before explains an error that says no more than this.
    const found = own ?? (bare ? firstWording(context, wordings) : null);
    if (!found || otherRoot.test(text)) return null;
    const module = capture(
      `${text}\n${context}`,
      /Module (\S{1,60}) not found/i,
      /could not insert '([\w-]{1,60})'/,
    );
    const node = asArgument(attempt.pod?.node);
    return blame(error, {
      lead: module ? `The node lacks the kernel module ${module}` : found.lead,
      words: own?.words ?? bare ?? '',
      subject: module ?? pathIn(text, found.words) ?? found.words,
      stated: own !== null && /Module|BTF|CPU|kernel/.test(own.words),
      nextSteps: [
        found.advice,
        {
          text: 'See the node’s kernel and OS, and keep the pod off such nodes with a nodeSelector:',
          command: shellCommand('kubectl', 'get', 'nodes', ...(node ? [node] : []), '-o', 'wide'),
        },
      ],
    });
  },
};
