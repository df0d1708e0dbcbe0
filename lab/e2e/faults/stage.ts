import { expect, type TestContext } from 'vitest';
import type { BlindSpot } from '../../../lib/observations/observation';
import type { ControllerDetail } from '../../../lib/view/detail';
import type { SourceStatus } from '../../../lib/view/source';
import { writeKubeconfig } from '../../cluster/credentials';
import { connectLab } from '../../cluster/lab';
import { labPath } from '../../cluster/layout';
import { until } from '../../cluster/wait';
import { allow, grant, READ, serviceAccount } from '../../scenarios/builders/access';
import type { Manifest } from '../../scenarios/builders/scenario';
import { notYet } from '../watching';
import { startWhyz, type RunningWhyz } from '../whyz';
import { FaultProxy } from './proxy';
import { FIRST_LINE, LAST_LINE, Puppet, type PuppetOptions } from './puppet';
import { logOf, Viewer } from './viewer';

export interface StageOptions extends PuppetOptions {
  /** An API server to talk to directly, in place of the proxy. */
  server?: string;
  /** The kubeconfig's user, made once the puppet runs. */
  user?: () => Promise<object>;
}

export interface Stage {
  puppet: Puppet;
  proxy: FaultProxy;
  whyz: RunningWhyz;
  viewer: Viewer;
  /** Lead any command of whyz through the same proxy. */
  flags: string[];
}

/** All that whyz reads but pods and their logs, which `podAccess` grants in one namespace. */
export function clusterAccess(namespace: string): Manifest[] {
  const account = { namespace, name: 'whyz' };
  const groups = ['apps', 'rbac.authorization.k8s.io', 'coordination.k8s.io', 'admissionregistration.k8s.io'];
  const rules = [...groups.map((group) => allow(group, ['*'], READ)), allow('', ['events', 'nodes'], READ)];
  return [serviceAccount(account), ...grant(account, 'read', rules)];
}

export function podAccess(accountNamespace: string, namespace: string = accountNamespace): Manifest[] {
  const rules = [allow('', ['pods', 'pods/log', 'pods/proxy'], READ)];
  return grant({ namespace: accountNamespace, name: 'whyz' }, 'pods', rules, namespace);
}

/** A puppet in its own namespace, and a whyz that has examined it through a proxy. */
export async function setStage(
  { onTestFinished }: TestContext,
  namespace: string,
  options: StageOptions = {},
): Promise<Stage> {
  const lab = connectLab();
  const [puppet, proxy] = [new Puppet(namespace, options), new FaultProxy()];
  await puppet.install([...clusterAccess(namespace), ...podAccess(namespace)]);
  onTestFinished(() => puppet.remove());
  const address = await proxy.start();
  onTestFinished(() => proxy.stop());
  const user = (await options.user?.()) ?? { token: await lab.token(namespace, 'whyz') };
  const kubeconfig = labPath(`${namespace}.kubeconfig`);
  const server = options.server ?? address;
  writeKubeconfig(kubeconfig, user, { server, 'tls-server-name': 'kubernetes.default.svc' });
  const flags = ['--kubeconfig', kubeconfig, '-n', namespace, '--reach', 'proxy'];
  const whyz = await startWhyz(flags);
  onTestFinished(async () => void (await whyz.stop()));
  await sourceWhen(whyz, ({ surveyed }) => surveyed);
  await expectAllAccountedFor({ whyz, puppet });
  return { puppet, proxy, whyz, flags, viewer: await Viewer.of(whyz) };
}

export function sourceWhen(
  whyz: RunningWhyz,
  isWanted: (source: SourceStatus) => unknown,
): Promise<SourceStatus> {
  return until(
    `the source to match ${isWanted.toString()}`,
    async () => {
      const { source } = await whyz.report();
      if (isWanted(source)) return source;
      throw new Error(JSON.stringify(source));
    },
    90_000,
  );
}

export function detailWhen(
  { whyz, puppet }: Pick<Stage, 'whyz' | 'puppet'>,
  isWanted: (detail: ControllerDetail) => unknown,
): Promise<ControllerDetail> {
  return until(
    `${puppet.key} to match ${isWanted.toString()}`,
    async () => {
      const detail = await whyz.detail(puppet.key);
      if (detail && isWanted(detail)) return detail;
      throw notYet(detail);
    },
    90_000,
  );
}

export function staleSpot({ blindSpots }: SourceStatus, resource: string): BlindSpot | undefined {
  return blindSpots.find((spot) => spot.resource === resource && spot.staleSince !== undefined);
}

/** Waits until nothing is stale, each run is one attempt, and the latest and each crash have their log and cause. */
export async function expectAllAccountedFor({ whyz, puppet }: Pick<Stage, 'whyz' | 'puppet'>): Promise<void> {
  const restarts = await puppet.restartCount();
  const expected = puppet.runs.map((id) => [id, puppet.crashed.includes(id) ? 'port-in-use' : null]);
  await until(
    'every run to be accounted for',
    async () => {
      const [{ source }, detail] = await Promise.all([whyz.report(), whyz.detail(puppet.key)]);
      expect(source.error).toBeNull();
      expect(source.blindSpots.filter(({ staleSince }) => staleSince !== undefined)).toEqual([]);
      // A pod that is deleted before it runs, or waits to, leaves an attempt with no container.
      const attempts = detail?.attempts.filter(({ startedAt }) => startedAt !== null);
      expect(attempts?.map(({ id, cause }) => [id, cause?.id ?? null])).toEqual(expected);
      expect(detail).toMatchObject({ restarts, examined: puppet.crashed.length });
      expect(detail?.verdict).not.toBe('unknown');
      expect((await logOf(whyz, puppet.key, puppet.runs.at(-1) ?? ''))[0]?.text).toBe(FIRST_LINE);
      return true;
    },
    90_000,
  );
  for (const id of puppet.crashed) {
    const texts = (await logOf(whyz, puppet.key, id)).map(({ text }) => text);
    expect([texts[0], texts.at(-1)]).toEqual([FIRST_LINE, LAST_LINE]);
    expect(texts).toEqual([...new Set(texts)]);
  }
}
