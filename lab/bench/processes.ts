import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** Sums over a process and its living descendants. MB are millions of bytes. */
export interface Usage {
  residentMb: number;
  /** The kernel's high-water marks, so no peak falls between two samples. */
  peakMb: number;
  cpuSeconds: number;
  sockets: number;
}

/** USER_HZ, which is 100 on every Linux architecture that Node runs on. */
const TICKS_PER_SECOND = 100;

export function usageOf(pid: number): Usage {
  const tree = processTree(pid);
  const sum = (read: (pid: number) => number): number =>
    tree.reduce((total, member) => total + (unlessGone(() => read(member)) ?? 0), 0);
  const usage = {
    residentMb: sum((member) => memoryMb(member, 'VmRSS')),
    peakMb: sum((member) => memoryMb(member, 'VmHWM')),
    cpuSeconds: sum(cpuSeconds),
    sockets: sum(sockets),
  };
  if (usage.residentMb === 0) throw new Error(`Process ${pid} has ended, so it cannot be measured.`);
  return usage;
}

/** How long the main thread has been ready to run with no core free. */
export function secondsWithoutCore(pid: number): number {
  return Number(readFileSync(`/proc/${pid}/schedstat`, 'utf8').split(' ')[1]) / 1e9;
}

/** The process first, then its descendants. */
export function processTree(root: number): number[] {
  const parents = readdirSync('/proc')
    .filter((entry) => /^\d+$/.test(entry))
    .map((entry) => ({ pid: Number(entry), parent: unlessGone(() => statFields(Number(entry))[1]) }));
  const tree = [root];
  for (const member of tree)
    tree.push(...parents.filter(({ parent }) => parent === member).map(({ pid }) => pid));
  return tree;
}

/** The fields of /proc/PID/stat that follow the command's name, which may hold spaces. */
function statFields(pid: number): number[] {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  return stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ')
    .map(Number);
}

function cpuSeconds(pid: number): number {
  const [user = 0, system = 0] = statFields(pid).slice(11, 13);
  return (user + system) / TICKS_PER_SECOND;
}

function memoryMb(pid: number, field: string): number {
  const kibibytes = new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(
    readFileSync(`/proc/${pid}/status`, 'utf8'),
  )?.[1];
  return (Number(kibibytes ?? 0) * 1024) / 1e6;
}

function sockets(pid: number): number {
  const folder = `/proc/${pid}/fd`;
  return readdirSync(folder).filter((fd) =>
    unlessGone(() => readlinkSync(`${folder}/${fd}`))?.startsWith('socket:'),
  ).length;
}

function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ESRCH'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}
