import { expect, test } from 'vitest';
import { verdictOn } from '../../testing/last-error';

test.each([
  ['modprobe: FATAL: Module ip_vs not found in directory /lib/modules/6.1.0', 'ip_vs'],
  ["can't initialize iptables table 'nat': Table does not exist (do you need to insmod?)", 'iptables'],
  ['open /sys/kernel/btf/vmlinux: no such file or directory', '/sys/kernel/btf/vmlinux'],
  ['this build requires a CPU with AVX support', 'AVX'],
  ['failed to find memory cgroup (v2)', 'cgroup'],
  ['open /dev/net/tun: no such file or directory', '/dev/net/tun'],
  ['Failed to initialize NVML: Driver Not Loaded', 'NVML'],
  ['kernel version 3.10.0 is too old, 4.19 or newer is needed', '3.10.0'],
  ['listen tcp [::]:8080: socket: address family not supported by protocol', 'address family'],
  ['failed to create vxlan device: operation not supported', 'vxlan'],
  ['path /var/lib/kubelet is mounted on / but it is not a shared mount', '/var/lib/kubelet'],
])('names %s', (text, named) => {
  const { id, told } = verdictOn(text);
  expect(id).toBe('node-unsupported');
  expect(told).toContain(named);
});

test.each([
  "modprobe: ERROR: could not insert 'ip_vs': Operation not permitted",
  'open /etc/agent/dev/app.yaml: no such file or directory',
])('leaves %s to another rule', (text) => {
  expect(verdictOn(text).id).not.toBe('node-unsupported');
});
