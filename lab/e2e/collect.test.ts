import { spawnSync } from 'node:child_process';
import { dirname } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { controllerKey } from '../../lib/observations/key';
import { loadCluster } from '../../server/cluster/kubeconfig';
import { NEVER_ABORTED } from '../../server/cluster/testing/servers';
import { createTokenApi } from '../../server/cluster/token-api';
import { MetricsToken } from '../../server/examine/probes/metrics-token';
import { connectLab } from '../cluster/lab';
import { toolPath } from '../cluster/tools';
import { panicking, securedMetrics, webApplication, type Scenario } from '../scenarios';
import { allow, grant, READ, serviceAccount } from '../scenarios/builders/access';
import { scenarioOf, type Identity } from '../scenarios/builders/scenario';
import { deployment } from '../scenarios/builders/workload';
import { observe } from './observe';

const lab = connectLab();
const PATIENTLY = { timeout: 120_000, interval: 250 };

const MISBEHAVIOURS = {
  garbage: `net.createServer((s) => s.on('error', () => {}).end('\\x01\\x02 not HTTP')).listen(8080)`,
  endless: `http.createServer((_, r) => { const more = () => r.write('x'.repeat(65536), (e) => e || setTimeout(more, 5)); more(); }).listen(8080)`,
  silent: `net.createServer((s) => s.on('error', () => {})).listen(8080)`,
};

function misbehaving(name: keyof typeof MISBEHAVIOURS): Scenario {
  const identity = { namespace: `collect-${name}`, name };
  return scenarioOf(identity, [
    deployment({
      ...identity,
      labels: { app: name },
      annotations: { 'whyz/watch': 'true', 'whyz/readyz': ':8080/readyz', 'whyz/metrics': ':8080/metrics' },
      containers: [
        {
          name,
          image: 'registry.example/node',
          command: ['node', '-e', `${MISBEHAVIOURS[name]}; console.log('up')`],
        },
      ],
    }),
  ]);
}

const secured = securedMetrics({ namespace: 'collect-secured' });
const crashing = panicking({ namespace: 'collect-crashing' });
const web = webApplication({ namespace: 'collect-web' });
const [garbage, endless, silent] = [misbehaving('garbage'), misbehaving('endless'), misbehaving('silent')];
const scenarios = [secured, crashing, web, garbage, endless, silent];

function tokenOf(account: Identity): MetricsToken {
  const connection = loadCluster({ kubeconfig: lab.kubeconfig, env: {} as NodeJS.ProcessEnv })!;
  return new MetricsToken({ account }, createTokenApi(connection, NEVER_ABORTED));
}

/** Runs a suggested command in a shell, and gives what it printed. */
function paste(command: string, kubeconfig = lab.kubeconfig): string {
  const env = {
    NODE_ENV: 'test',
    PATH: dirname(toolPath('kubectl')),
    KUBECONFIG: kubeconfig,
    HOME: lab.dir,
  } as const;
  return spawnSync('/bin/sh', ['-c', command], { env, encoding: 'utf8' }).stdout;
}

beforeAll(async () => {
  for (const scenario of scenarios) await scenario.install(lab);
});

afterAll(async () => {
  for (const scenario of scenarios) await scenario.remove(lab);
});

test('a controller is found and read through every signal, and a web application is not', async () => {
  const seen = observe(lab.kubeconfig, [secured, web], { metricsToken: tokenOf(secured.metricsReader) });
  await vi.waitFor(() => {
    expect(seen.of('readyz').at(-1)?.reading).toMatchObject({ ok: true, checks: expect.any(Array) });
    expect(seen.of('metrics').at(-1)?.reading.queues).not.toHaveLength(0);
    expect(seen.of('node')).not.toHaveLength(0);
    expect(seen.of('lease').at(-1)?.lease.holder).toContain(secured.name);
    expect(seen.of('event').map(({ event }) => event.about.kind)).toEqual(
      expect.arrayContaining(['Deployment', 'ReplicaSet', 'Pod']),
    );
    expect(JSON.stringify(seen.of('log'))).toContain('Starting workers');
  }, PATIENTLY);
  expect(new Set(seen.of('workload').map(({ workload }) => workload.name))).toEqual(new Set([secured.name]));
  expect(seen.of('blind-spot')).toEqual([]);
});

test('joining after a crash, the initial list already holds the log of the run that crashed', async () => {
  const live = observe(lab.kubeconfig, [crashing]);
  await vi.waitFor(() => {
    expect(live.of('pod').at(-1)?.pod.containers[0]).toMatchObject({
      state: { reason: 'CrashLoopBackOff' },
      restartCount: expect.toSatisfy((count: number) => count >= 2),
    });
  }, PATIENTLY);

  const late = observe(lab.kubeconfig, [crashing]);
  await vi.waitFor(() => expect(late.of('surveyed')).toHaveLength(1), PATIENTLY);
  const surveyed = late.all.slice(0, late.all.indexOf(late.of('surveyed')[0]!));
  expect(JSON.stringify(surveyed)).toContain('panic: assignment to entry in nil map');

  const panics = [...new Set(live.of('log').map(({ run }) => run.id))].map(
    (id) => live.linesOf(id).filter(({ text }) => text.startsWith('panic: ')).length,
  );
  expect(panics).toContain(1);
  expect(Math.max(...panics)).toBe(1);
});

test('pods that answer with garbage, endlessly or never cost only their own signals', async () => {
  const seen = observe(lab.kubeconfig, [secured, garbage, endless, silent]);
  const why = (signal: 'readyz' | 'metrics', scenario: Scenario) =>
    seen.lost(signal, controllerKey(scenario)).at(-1)?.why;
  await vi.waitFor(() => {
    for (const signal of ['readyz', 'metrics'] as const) {
      expect(why(signal, garbage)).toMatch(/no usable answer/);
      expect(why(signal, endless)).toMatch(/more than \d+ bytes|did not answer/);
      expect(why(signal, silent)).toMatch(/did not answer/);
    }
    expect(seen.of('readyz', controllerKey(secured)).length).toBeGreaterThan(3);
    expect(JSON.stringify(seen.of('log', controllerKey(silent)))).toContain('"up"');
    expect(seen.of('surveyed')).toHaveLength(1);
    expect(seen.lost('metrics', controllerKey(secured)).at(-1)?.remedy?.command).toContain(
      '--non-resource-url',
    );
  }, PATIENTLY);
});

test('each permission that whyz lacks is named, and the rest keeps working', async () => {
  const account = { namespace: secured.namespace, name: 'viewer' };
  const rules = [allow('apps', ['deployments'], READ), allow('', ['pods'], READ)];
  await lab.apply([serviceAccount(account), ...grant(account, 'view', rules, account.namespace)]);
  const seen = observe(await lab.kubeconfigFor(account.namespace, account.name), [secured]);
  await vi.waitFor(() => {
    expect(seen.of('surveyed')).toHaveLength(1);
    expect(seen.of('blind-spot').map(({ spot }) => spot.resource)).toEqual(
      expect.arrayContaining([
        ...['daemonsets', 'statefulsets', 'roles', 'clusterrolebindings', 'events', 'leases', 'nodes'],
        ...['pods/log', 'pods/proxy', 'pods/portforward'],
      ]),
    );
  }, PATIENTLY);
  expect(seen.of('pod', controllerKey(secured))).not.toHaveLength(0);

  const kubeconfig = await lab.kubeconfigFor(account.namespace, account.name);
  for (const { spot } of seen.of('blind-spot').filter(({ spot }) => /^(events|nodes|pods\/)/.test(spot.id))) {
    expect(paste(spot.remedy!.command!, kubeconfig), spot.id).toMatch(/^(no\n)+$/);
    expect(paste(spot.remedy!.command!), spot.id).toMatch(/^(yes\n)+$/);
  }
});

test('a metrics account with no right is told so by the suggested command', async () => {
  const metricsToken = tokenOf({ namespace: secured.namespace, name: 'default' });
  const seen = observe(lab.kubeconfig, [secured], { metricsToken });
  await vi.waitFor(() => expect(seen.lost('metrics').at(-1)?.why).toContain('HTTP 403'), PATIENTLY);
  expect(paste(seen.lost('metrics').at(-1)!.remedy!.command!)).toBe('no\n');
});

test('the suggested command names an endpoint', async () => {
  const seen = observe(lab.kubeconfig, [web], { all: true });
  const remedyFor = (scenario: Scenario) =>
    vi.waitFor(() => {
      const { text, command } = seen.lost('metrics', controllerKey(scenario)).at(-1)!.remedy!;
      return { text, command: command! };
    }, PATIENTLY);

  paste((await remedyFor(web)).command.replace('PORT', '9999'));
  await vi.waitFor(
    () =>
      expect(
        seen.of('workload').findLast(({ workload }) => workload.name === web.name)?.workload.settings.metrics
          ?.port,
      ).toBe(9999),
    PATIENTLY,
  );
});
