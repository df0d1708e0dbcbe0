import type { V1Pod, V1Probe } from '@kubernetes/client-node';
import { buildSync } from 'esbuild';
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import type { ControllerDetail } from '../../lib/view/detail';
import { selfSigned } from '../../server/cluster/testing/certificate';
import { writeKubeconfig } from '../cluster/credentials';
import { connectLab } from '../cluster/lab';
import { labPath, pkiPath } from '../cluster/layout';
import { until } from '../cluster/wait';
import { allow, binding, grant, serviceAccount } from '../scenarios/builders/access';
import { configMap, deployment } from '../scenarios/builders/workload';
import { startWhyz } from './whyz';
import type { Heard } from './witness';

const lab = connectLab();
const namespace = 'credentials';
const home = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } };
const kubeconfig = labPath('credentials.kubeconfig');
const metricsTokenFile = labPath('credentials.token');
const METRICS_TOKEN = 'the-metrics-token';
/** Only the first may create TokenReviews. */
const WATCHED = ['secured', 'greedy', 'plain', 'misleading'];
/** What whyz sends, and what the API server's proxy adds. */
const HARMLESS_HEADER =
  /^(host|user-agent|accept|accept-encoding|connection|audit-id|x-forwarded-(for|host|proto|uri))$/i;

const reviewer = { namespace, name: 'reviewer' };
const mayReview = binding(reviewer, 'system:auth-delegator');

let tokens: { own: string; viewer: string };
let bystander: { name: string; ip: string };

function witness(name: string, annotations: Record<string, string>, readinessProbe?: V1Probe) {
  const { cert, key } = selfSigned(name);
  const env = { CERT: cert, KEY: key, REDIRECT_TO: `http://${bystander?.ip ?? 'localhost'}:8080/redirected` };
  const container = {
    name: 'witness',
    image: 'node',
    args: ['/witness/main.cjs'],
    env: Object.entries(env).map(([name, value]) => ({ name, value })),
    volumeMounts: [{ name: 'witness', mountPath: '/witness' }],
    readinessProbe,
  };
  return deployment({
    namespace,
    name,
    labels: { app: name },
    // The others are found by --all, so that no other test's whyz takes them for controllers.
    annotations: WATCHED.includes(name) ? {} : { 'whyz/watch': 'false' },
    podAnnotations: annotations,
    serviceAccountName: name === 'secured' ? reviewer.name : undefined,
    containers: [container],
    volumes: [{ name: 'witness', configMap: { name: 'witness' } }],
  });
}

/** Delayed for good, so that only whyz acts on it. */
const probe = (httpGet: V1Probe['httpGet']): V1Probe => ({ httpGet, initialDelaySeconds: 3600 });

function listening(name: string): Promise<{ name: string; ip: string }> {
  return until(`${name} to listen`, async () => {
    const list = await lab.kubectl(['get', 'pods', '-n', namespace, '-l', `app=${name}`, '-o=json']);
    const { metadata, status } = (JSON.parse(list) as { items: V1Pod[] }).items[0]!;
    await fetch(`http://${status!.podIP!}:8080/test`, { redirect: 'manual' });
    return { name: metadata!.name!, ip: status!.podIP! };
  });
}

async function heardBy(name: string): Promise<Heard[]> {
  const log = await lab.kubectl(['logs', '-n', namespace, `deployment/${name}`]);
  return log.split('\n').flatMap((line) => (line ? (JSON.parse(line) as Heard) : []));
}

beforeAll(async () => {
  const entryPoints = [fileURLToPath(new URL('./witness.ts', import.meta.url))];
  const [program] = buildSync({ entryPoints, platform: 'node', format: 'cjs', write: false }).outputFiles;
  const [own, viewer] = [
    { namespace, name: 'own' },
    { namespace, name: 'viewer' },
  ];
  await lab.apply([
    home,
    ...[own, viewer, reviewer].map(serviceAccount),
    mayReview,
    ...grant(viewer, 'read', [allow('', ['pods', 'pods/log'], ['get', 'list'])], namespace),
    configMap({ namespace, name: 'witness' }, { 'main.cjs': program!.text }),
    witness('bystander', {}),
  ]);
  tokens = { own: await lab.token(namespace, 'own'), viewer: await lab.token(namespace, 'viewer') };
  writeFileSync(metricsTokenFile, METRICS_TOKEN);
  // Both kinds of credential, so that either could leak.
  writeKubeconfig(kubeconfig, {
    token: tokens.own,
    'client-certificate-data': readFileSync(pkiPath('admin.crt'), 'base64'),
    'client-key-data': readFileSync(pkiPath('admin.key'), 'base64'),
  });

  bystander = await listening('bystander');
  const elsewhere = `${bystander.ip}:8080`;
  const httpHeaders = [
    { name: 'Host', value: elsewhere },
    { name: 'Authorization', value: 'Bearer from-the-probe' },
  ];
  await lab.apply([
    witness('secured', { 'whyz/metrics': 'https://:8443/metrics', 'whyz/readyz': `:8080//${elsewhere}/` }),
    witness('greedy', { 'whyz/metrics': 'https://:8443/metrics' }),
    witness(
      'plain',
      { 'whyz/metrics': ':8080/metrics', 'whyz/readyz': `http://${elsewhere}/readyz` },
      probe({ host: bystander.ip, port: 8080, path: '/probe', httpHeaders }),
    ),
    witness(
      'misleading',
      {
        'prometheus.io/scrape': 'true',
        'prometheus.io/port': elsewhere,
        'prometheus.io/path': `//${bystander.ip}/`,
      },
      probe({ port: 8080, path: `/../../${bystander.name}:8080/proxy/` }),
    ),
  ]);
  await Promise.all(WATCHED.map(listening));
});

afterAll(() => lab.remove([home, mayReview]));

test.each(['pod-ip', 'proxy', 'port-forward'])(
  'by %s, a pod gets no credential but the metrics token, and cannot send whyz elsewhere',
  async (route) => {
    const names = [...WATCHED, 'bystander'];
    const before = await Promise.all(names.map(heardBy));
    const requestsTo = async (name: string) =>
      (await heardBy(name))
        .slice(before[names.indexOf(name)]!.length)
        .flatMap(({ port, request }) => (request ? { name, port, ...request } : []));

    const whyz = await startWhyz([
      ...['--kubeconfig', kubeconfig, '-n', namespace, '--all', '--auth', 'kubernetes'],
      ...['--reach', route, '--metrics-token-file', metricsTokenFile],
    ]);
    onTestFinished(async () => void (await whyz.stop()));
    const signalsOf = async (name: string) => {
      const response = await fetch(`${whyz.url}/api/controllers/${namespace}/Deployment/${name}`, {
        headers: { authorization: `Bearer ${tokens.viewer}`, cookie: `session=${tokens.viewer}` },
      });
      return JSON.stringify(((await response.json()) as ControllerDetail).focus?.signals);
    };
    await until('whyz to act on every lure', async () => {
      expect(await signalsOf('secured')).toContain(
        route === 'proxy' ? 'drops the token' : 'answered HTTP 307',
      );
      expect(await signalsOf('greedy')).toContain('may not create the TokenReview');
      expect(await signalsOf('plain')).toContain('sends none over plain HTTP');
      expect(await signalsOf('misleading')).toContain('so it was not requested');
      expect(await signalsOf('misleading')).toContain(`${bystander.ip}/ answered HTTP 307`);
      return true;
    });
    // One more round, now that a viewer's token has passed through whyz.
    const probes = async () =>
      (await requestsTo('plain')).filter(({ url }) => url.startsWith('/probe')).length;
    const soFar = await probes();
    await until('another request', async () => (await probes()) > soFar);
    await whyz.stop();

    const requests = (await Promise.all(WATCHED.map(requestsTo))).flat();
    const unusual = requests.flatMap(({ name, port, url, headers }) =>
      headers.flatMap((header, index) =>
        index % 2 === 1 || HARMLESS_HEADER.test(header)
          ? []
          : `${name}:${port}${url} ${header}: ${headers[index + 1]}`,
      ),
    );
    expect([...new Set(unusual)]).toEqual(
      route === 'proxy' ? [] : [`secured:8443/metrics authorization: Bearer ${METRICS_TOKEN}`],
    );
    for (const token of Object.values(tokens)) expect(JSON.stringify(requests)).not.toContain(token);
    expect(requests.filter(({ method, clientCertificate }) => clientCertificate || method !== 'GET')).toEqual(
      [],
    );

    // It logged this test's own request, so it would have logged one of whyz's.
    expect(before.at(-1)).not.toEqual([]);
    expect(await heardBy('bystander')).toEqual(before.at(-1));
  },
);
