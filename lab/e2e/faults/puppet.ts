import type { V1Pod } from '@kubernetes/client-node';
import { constants, writeFileSync, openSync, closeSync } from 'node:fs';
import { ApiClient } from '../../cluster/api';
import { connectLab } from '../../cluster/lab';
import { labPath } from '../../cluster/layout';
import { until } from '../../cluster/wait';
import { deployment } from '../../scenarios/builders/workload';

const SCRIPT = `
trap 'exit 0' TERM
test -p /strings/pipe || mkfifo /strings/pipe
exec 3<>/strings/pipe
echo "opening the ledger"
while read -r order <&3; do eval "$order"; done`;

export const FIRST_LINE = 'opening the ledger';
export const LAST_LINE = 'error: listen tcp :8080: bind: address already in use';
export const LEASE_SECONDS = 8;

export interface PuppetOptions {
  node?: string;
  annotations?: Record<string, string>;
}

/** A controller of one pod that logs and crashes when told to, so that a test knows every run it had. */
export class Puppet {
  readonly key: string;
  /** The container ID of each run, as the API server gave it. */
  readonly runs: string[] = [];
  readonly crashed: string[] = [];
  private readonly api = new ApiClient();
  private readonly node: string;
  private renewing: NodeJS.Timeout | undefined;

  constructor(
    readonly namespace: string,
    private readonly options: PuppetOptions = {},
  ) {
    this.key = `${namespace}/StatefulSet/puppet`;
    this.node = options.node ?? 'node-a';
  }

  /** `first` are applied between its namespace and itself. */
  async install(first: object[] = []): Promise<void> {
    const { namespace } = this;
    const workload = deployment({
      namespace,
      name: 'puppet',
      labels: { app: 'puppet' },
      annotations: { 'whyz/watch': 'true' },
      podAnnotations: { 'lab.whyz/max-backoff': '1s', ...this.options.annotations },
      podSpec: { nodeName: this.node, terminationGracePeriodSeconds: 1 },
      volumes: [{ name: 'strings', hostPath: { path: `/${namespace}`, type: 'DirectoryOrCreate' } }],
      containers: [
        {
          name: 'main',
          image: 'sh',
          args: ['-c', SCRIPT],
          volumeMounts: [{ name: 'strings', mountPath: '/strings' }],
        },
      ],
    });
    await connectLab().apply([
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } },
      ...first,
      { ...workload, kind: 'StatefulSet' },
    ]);
    await this.nextRun();
  }

  /** Has the running shell carry out one line. */
  async order(line: string): Promise<void> {
    const pipe = labPath('nodes', this.node, this.namespace, 'pipe');
    const file = await until('the shell', () => openSync(pipe, constants.O_WRONLY | constants.O_NONBLOCK));
    writeFileSync(file, `${line}\n`);
    closeSync(file);
  }

  /** Resolves once the next run is under way. */
  async crash(): Promise<void> {
    this.crashed.push(...this.runs.slice(-1));
    await this.order(`echo '${LAST_LINE}'; exit 1`);
    await this.nextRun();
  }

  async recreate(): Promise<void> {
    await this.api.text('DELETE', this.podPath);
    await this.nextRun();
  }

  /** Takes a lease and renews it each second, by a clock that is this far ahead. */
  async lead(offsetMs: number = 0): Promise<void> {
    const leases = `/apis/coordination.k8s.io/v1/namespaces/${this.namespace}/leases`;
    const now = (): string => new Date(Date.now() + offsetMs).toISOString().replace('Z', '000Z');
    const say = (text: string): Promise<void> => this.order(`echo '${text} ${this.namespace}/puppet'`);
    await say('I0101 00:00:00.000000 1 leaderelection.go:257] attempting to acquire leader lease');
    await this.api.create(leases, {
      metadata: { name: 'puppet' },
      spec: {
        holderIdentity: 'puppet-0_1',
        leaseDurationSeconds: LEASE_SECONDS,
        acquireTime: now(),
        renewTime: now(),
      },
    });
    await say('I0101 00:00:00.000000 1 leaderelection.go:271] successfully acquired lease');
    // Like a real leader, it tries again after a renewal that fails.
    const renew = (): Promise<void> =>
      this.api.patch(`${leases}/puppet`, { spec: { renewTime: now() } }).catch(() => undefined);
    this.renewing = setInterval(() => void renew(), 1000);
  }

  stopRenewing(): void {
    clearInterval(this.renewing);
  }

  async restartCount(): Promise<number | undefined> {
    return (await this.api.get<V1Pod>(this.podPath)).status?.containerStatuses?.[0]?.restartCount;
  }

  async remove(): Promise<void> {
    this.stopRenewing();
    await this.api.text('DELETE', `/api/v1/namespaces/${this.namespace}`);
  }

  private get podPath(): string {
    return `/api/v1/namespaces/${this.namespace}/pods/puppet-0`;
  }

  private async nextRun(): Promise<void> {
    const id = await until(`a new run in ${this.namespace}`, async () => {
      const [status] = (await this.api.get<V1Pod>(this.podPath)).status?.containerStatuses ?? [];
      return status?.state?.running && !this.runs.includes(status.containerID ?? '') && status.containerID;
    });
    this.runs.push(id);
  }
}
