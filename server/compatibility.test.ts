// What releases have offered; see docs/compatibility.md. Add to these lists, and never take from them.
import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { parseSettings } from '../lib/parse/settings';
import { closeCodes } from '../lib/stream/messages';
import { verdicts } from '../lib/view/entry';
import { causeLabels, warningLabels } from '../lib/view/finding';
import { exitCodes } from './cli/invocation';
import { run } from './cli/run';
import { Player } from './feed/player';
import { demoPath } from './recording/demo';
import { readRecording } from './recording/read';
import { parseClientMessage } from './stream/client-message';
import { startGated } from './testing/gated-server';
import { call, listenTo } from './testing/http-client';

const words = (text: string) => text.trim().split(/\s+/);
const chartFile = (name: string) => readFileSync(new URL(`../deploy/chart/${name}`, import.meta.url), 'utf8');

function expectAll(offered: unknown[], promised: unknown[]) {
  expect(promised.filter((each) => !offered.includes(each))).toEqual([]);
}

async function outputOf(...args: string[]) {
  let output = '';
  await run(args, {
    env: {},
    signal: new AbortController().signal,
    isTerminal: false,
    openInput: () => Readable.from([Buffer.from('panic: no ledger\n\ngoroutine 1 [running]:\n')]),
    out: (text) => void (output += text),
    err: () => {},
  });
  return output;
}

const cluster =
  '--kubeconfig --context -n --namespace --config --no-stacks --metrics-account --metrics-token-file --reach';
const source = `${cluster} --all --demo --replay`;

it.each(
  Object.entries({
    serve: `${source} --port --host --base-path --allowed-host --auth --trusted-proxy --proxy-user-header
      --proxy-groups-header --proxy-user-prefix --proxy-groups-prefix --data-dir --log-format --log-level`,
    status: `${source} --json`,
    wait: `${cluster} --json --timeout --hold`,
    export: `${source} -o --output --force --data-dir`,
    explain: '--json --first-work',
  }),
)('whyz %s keeps its flags', async (command, flags) => {
  const declared = (await outputOf(command, '--help')).match(/^ {2}(-\w, )?--[\w-]+/gm) ?? [];
  expectAll(words(declared.join(' ').replaceAll(',', '')), words(flags));
});

it('exit codes and close codes keep their numbers', () => {
  expect(exitCodes).toMatchObject({ ok: 0, failing: 1, noAnswer: 2, interrupted: 130, terminated: 143 });
  expect(closeCodes).toMatchObject({
    badMessage: 1008,
    fault: 1011,
    tryLater: 1013,
    renew: 4000,
    signedOut: 4401,
  });
});

it('--json keeps its fields', async () => {
  const entry = words(`
    key namespace kind name verdict headline judgedByReadiness cause warnings ready desired restarts
    examined crashes phases sync deadline failingChecks queues rollout blockedWrites ignored repeatingErrors`);
  const status = JSON.parse(await outputOf('status', '--demo', '--json'));
  expectAll(Object.keys(status), words('schemaVersion now source controllers'));
  expectAll(Object.keys(status.source), words('cluster connection error surveyed blindSpots recording'));
  expectAll(Object.keys(status.controllers[0]), entry);
  expectAll(
    Object.keys(status.controllers[0].cause),
    words('id summary subject confidence evidence nextSteps'),
  );

  const explained = JSON.parse(await outputOf('explain', '--json', '-'));
  expectAll(Object.keys(explained), words('schemaVersion controllers notes'));
  expectAll(Object.keys(explained.controllers[0]), [...entry, ...words('files timeline longestGap')]);
});

it('verdicts, causes and warnings keep their ids', () => {
  expectAll([...verdicts], words('failing starting at-risk unknown healthy'));
  const causes = words(`
    rbac-denied crd-missing cache-sync-timeout check-failing panic oom-killed probe-killed unknown
    queue-full startup-hang apiserver-unreachable api-discovery-failed leader-election-lost bad-config
    tls-cert port-in-use exec-failed permission-denied resource-exhausted dependency-unreachable
    credentials-rejected node-unsupported exited-cleanly image-pull config-missing mount-failed
    unschedulable network-not-ready pod-rejected reconciles-failing`);
  const warnings = words(`
    queue-near-limit near-deadline no-leader ready-before-synced idle-after-sync startup-race lost-write
    slower-than-before degraded`);
  expectAll(Object.keys(causeLabels), causes);
  expectAll(Object.keys(warningLabels), warnings);
});

it('the server keeps its routes, metrics and stream', async () => {
  const { url } = await startGated('none', { feed: new Player(await readRecording(demoPath), true) });
  const { controllers } = JSON.parse((await call(`${url}/api/controllers`)).body);
  const routes = words(`/healthz /readyz /api/session /api/export /api/controllers/${controllers[0].key}`);
  for (const route of routes) expect([route, (await call(url + route)).status]).toEqual([route, 200]);

  const metrics = words(`
    whyz_controller_verdict whyz_controller_cause whyz_controller_warning whyz_controller_pods_ready
    whyz_controller_pods_desired whyz_controller_restarts whyz_controller_phase_duration_seconds
    whyz_controller_deadline_used_ratio whyz_controller_queue_depth whyz_controller_queue_used_ratio
    whyz_controllers whyz_cluster_connected whyz_cluster_surveyed whyz_cluster_stale_seconds
    whyz_blind_spots whyz_history_problem whyz_stream_viewers whyz_metrics_omitted whyz_api_requests_total`);
  expectAll((await call(`${url}/metrics`)).body.match(/(?<=^# TYPE )\w+/gm) ?? [], metrics);

  const { socket, messages } = await listenTo(url);
  socket.send(JSON.stringify({ type: 'open', key: controllers[0].key, attempt: null }));
  await expect
    .poll(() => messages.map(({ type }) => type))
    .toEqual(expect.arrayContaining(['snapshot', 'detail', 'log']));
  socket.close();
  for (const message of [
    { type: 'close' },
    { type: 'accept-patches' },
    { type: 'playback', at: 1, speed: 0 },
  ])
    expect(parseClientMessage(JSON.stringify(message))).toEqual(message);
});

it('annotations keep their names and forms', () => {
  const { errors } = parseSettings({
    'whyz/watch': 'true',
    'whyz/readyz': ':8081/readyz',
    'whyz/metrics': 'https://:8443/metrics',
    'whyz/pprof': ':8082',
    'whyz/queue-limit': 'pods=100,nodes=500',
    'whyz/queue-gauges': 'queue_length/queue_capacity',
    'whyz/sync-timeout': '5m',
    'whyz/first-work': 'Reconciled',
    'whyz/ignore': 'lost-write, degraded=Ingress',
  });
  expect(errors).toEqual([]);
});

it('the chart keeps its values and alerts', () => {
  const values = parse(chartFile('values.yaml'));
  const paths = words(`
    image.repository image.tag image.digest image.pullPolicy imagePullSecrets fullnameOverride namespaces
    rbac.create rbac.clusterRoles rbac.readClusterScoped rbac.podProxy rbac.portForward
    serviceAccount.create serviceAccount.name serviceAccount.annotations metricsToken.enabled
    metricsToken.existingSecret auth.mode auth.proxy.trustedCIDRs auth.proxy.userHeader
    auth.proxy.groupsHeader auth.proxy.userPrefix auth.proxy.groupsPrefix auth.proxy.sidecar basePath
    allowedHosts externalURL allWorkloads stacks workloads logFormat history.persistent history.size
    history.storageClass history.existingClaim service.type service.port service.annotations
    ingress.enabled ingress.className ingress.host ingress.annotations ingress.tls ingress.tlsSecret
    networkPolicy.enabled networkPolicy.from networkPolicy.egress serviceMonitor.enabled
    serviceMonitor.labels serviceMonitor.interval serviceMonitor.tokenSecret prometheusRule.enabled
    prometheusRule.labels resources podSecurityContext securityContext podAnnotations podLabels
    priorityClassName nodeSelector tolerations affinity extraArgs extraEnv extraVolumes`);
  for (const path of paths) expect(values).toHaveProperty(path);
  expectAll(
    chartFile('files/alerts.yaml').match(/(?<=- alert: )\w+/g) ?? [],
    words('WhyzControllerFailing WhyzControllerAtRisk WhyzDisconnected WhyzDown'),
  );
});
