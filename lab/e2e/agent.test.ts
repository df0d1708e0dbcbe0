import {
  KubeConfig,
  PortForward,
  type CoreV1EventList,
  type V1Container,
  type V1Pod,
  type V1PodSpec,
} from '@kubernetes/client-node';
import { PassThrough } from 'node:stream';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { connectLab } from '../cluster/lab';
import { labNode } from '../cluster/nodes';
import { until } from '../cluster/wait';
import { run } from '../sandbox/programs';

const lab = connectLab();
const namespace = 'agent-test';
const namespaceObject = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } };
const kubectl = (...args: string[]) => lab.kubectl(['-n', namespace, ...args]);

const shell = (script: string) => ({ command: ['sh', '-c', script] });
const UNTIL_STOPPED = 'trap "exit 0" TERM; sleep 600 & wait';
const WEB_SERVER = `
  const serve = (text) => require('http').createServer((_, response) => response.end(text));
  serve('public').listen(8080);
  serve('private').listen(9090, '127.0.0.1');`;

function pod(name: string, container: Partial<V1Container>, spec: Partial<V1PodSpec> = {}, annotations = {}) {
  const containers = [{ name: 'main', image: 'lab/main:1', ...container }];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, namespace, annotations },
    spec: { containers, terminationGracePeriodSeconds: 1, ...spec },
  };
}

const getPod = async (name: string) => JSON.parse(await kubectl('get', 'pod', name, '-o', 'json')) as V1Pod;
const statusOf = async (name: string) => (await getPod(name)).status?.containerStatuses?.[0];
const untilReady = (name: string) => until(`${name} to be ready`, async () => (await statusOf(name))?.ready);
const lastExit = (name: string) =>
  until(`${name} to exit`, async () => (await statusOf(name))?.lastState?.terminated);

function untilEvent(name: string, reason: string, count = 1) {
  return until(`${reason} on ${name}`, async () => {
    const selector = `--field-selector=involvedObject.name=${name},reason=${reason}`;
    const { items } = JSON.parse(await kubectl('get', 'events', selector, '-o', 'json')) as CoreV1EventList;
    return items.find((event) => (event.count ?? 0) >= count);
  });
}

beforeAll(() => lab.apply([namespaceObject]));
afterAll(() => lab.remove([namespaceObject]));

describe.concurrent('the node agent', () => {
  test('keeps a read-only root from being written, but for its volumes and termination message', async () => {
    const script =
      'for f in /file /tmp/file /data/file; do touch $f && echo $f; done > /dev/termination-log; exit 1';
    const container = {
      ...shell(script),
      securityContext: { readOnlyRootFilesystem: true },
      volumeMounts: [{ name: 'data', mountPath: '/data' }],
    };
    await lab.apply([pod('read-only', container, { volumes: [{ name: 'data', emptyDir: {} }] })]);
    expect((await lastExit('read-only')).message).toBe('/data/file\n');
  });

  test('backs off a crashing container and serves its last log as both current and previous', async () => {
    await lab.apply([pod('crash', shell('echo first; cat /proc/sys/kernel/random/uuid >&2; exit 3'))]);
    const status = await until('a back-off', async () => {
      const found = await statusOf('crash');
      return found?.state?.waiting?.reason === 'CrashLoopBackOff' && found;
    });
    const [current, previous] = await Promise.all([
      kubectl('logs', 'crash'),
      kubectl('logs', 'crash', '--previous'),
    ]);

    expect(status.state?.waiting?.message).toMatch(
      /^back-off 10s restarting failed container=main pod=crash_agent-test\(/,
    );
    expect(status.restartCount).toBe(1);
    expect(status.lastState?.terminated).toMatchObject({
      exitCode: 3,
      reason: 'Error',
      containerID: status.containerID,
    });
    expect(previous).toMatch(/^first\n[\da-f-]{36}\n$/);
    expect(current).toBe(previous);
    expect((await untilEvent('crash', 'BackOff')).involvedObject.fieldPath).toBe('spec.containers{main}');
  });

  test('cuts and stamps logs as asked, and ends a followed log with its container', async () => {
    await lab.apply([
      pod('talk', shell('echo one; echo two; sleep 3; echo three'), { restartPolicy: 'Never' }),
    ]);
    expect(await until('the log', () => kubectl('logs', 'talk', '--follow'))).toBe('one\ntwo\nthree\n');
    expect(await kubectl('logs', 'talk', '--limit-bytes=5')).toBe('one\nt');
    expect(await kubectl('logs', 'talk', '--tail=1', '--timestamps')).toMatch(/^\S+\.\d{9}Z three\n$/);
    await expect(kubectl('logs', 'talk', '--previous')).rejects.toThrow(
      'previous terminated container "main" in pod "talk" not found',
    );
    await until('the pod to succeed', async () => (await getPod('talk')).status?.phase === 'Succeeded');
  });

  test('kills a container that fails its liveness probe, by force when it ignores SIGTERM', async () => {
    const livenessProbe = {
      httpGet: { path: '/healthz', port: 8081 },
      periodSeconds: 1,
      failureThreshold: 2,
    };
    await lab.apply([pod('deaf', { command: ['sleep', '600'], livenessProbe })]);

    expect(await lastExit('deaf')).toMatchObject({ exitCode: 137, reason: 'Error' });
    expect((await untilEvent('deaf', 'Unhealthy', 2)).message).toMatch(
      /^Liveness probe failed: Get .*connection refused$/,
    );
    expect((await untilEvent('deaf', 'Killing')).message).toBe(
      'Container main failed liveness probe, will be restarted',
    );
  });

  test('reaches a pod by address, proxy and port-forward, and keeps the laptop from its address', async () => {
    const ports = [{ name: 'web', containerPort: 8080 }];
    const readinessProbe = { httpGet: { port: 'web' }, periodSeconds: 1 };
    await lab.apply([pod('web', { command: ['node', '-e', WEB_SERVER], ports, readinessProbe })]);
    await untilReady('web');
    const ip = (await getPod('web')).status?.podIP;
    const proxy = (port: number) => [
      'get',
      '--raw',
      `/api/v1/namespaces/${namespace}/pods/web:${port}/proxy/`,
    ];

    expect(await (await fetch(`http://${ip}:8080`)).text()).toBe('public');
    expect(await kubectl(...proxy(8080))).toBe('public');
    await expect(kubectl(...proxy(9090))).rejects.toThrow();

    const config = new KubeConfig();
    config.loadFromFile(lab.kubeconfig);
    const [input, output] = [new PassThrough(), new PassThrough()];
    let reply = '';
    output.on('data', (chunk: Buffer) => (reply += chunk.toString()));
    await new PortForward(config).portForward(namespace, 'web', [9090], output, null, input);
    input.write('GET / HTTP/1.0\r\n\r\n');
    await until('the forwarded reply', () => reply.endsWith('private'), 20_000);

    const dial = (address: string) => {
      const [program = '', ...args] = lab.laptopCommand([
        'bash',
        '-c',
        `: <>/dev/tcp/${address.replace(':', '/')}`,
      ]);
      return run(program, args);
    };
    await expect(dial(new URL(lab.server).host)).resolves.toBe('');
    await expect(dial(`${ip}:8080`)).rejects.toThrow('unreachable');
  });

  test('waits for a missing ConfigMap, then runs init containers and sidecars before the main one', async ({
    expect,
  }) => {
    const volumeMounts = [
      { name: 'settings', mountPath: '/etc/settings' },
      { name: 'shared', mountPath: '/shared' },
    ];
    const helper = { image: 'lab/helper:1', volumeMounts };
    const startupProbe = { exec: { command: ['test', '-e', '/shared/sidecar'] }, periodSeconds: 1 };
    const account = '/var/run/secrets/kubernetes.io/serviceaccount';
    const main = {
      ...shell(
        `cat /etc/settings/word /shared/* ${account}/namespace; echo " $(WHO)"; hostname; ${UNTIL_STOPPED}`,
      ),
      env: [{ name: 'WHO', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } }],
      volumeMounts,
    };
    const spec = {
      volumes: [
        { name: 'settings', configMap: { name: 'settings' } },
        { name: 'shared', emptyDir: {} },
      ],
      initContainers: [
        { ...helper, name: 'init', ...shell('echo init > /shared/init') },
        {
          ...helper,
          name: 'sidecar',
          restartPolicy: 'Always',
          startupProbe,
          ...shell(`sleep 1; echo sidecar > /shared/sidecar; ${UNTIL_STOPPED}`),
        },
      ],
    };
    await lab.apply([pod('late', main, spec, { 'lab.whyz/max-backoff': '2s' })]);
    expect((await untilEvent('late', 'FailedMount', 2)).message).toBe(
      'MountVolume.SetUp failed for volume "settings" : configmap "settings" not found',
    );
    await expect(kubectl('logs', 'late', '-c', 'main')).rejects.toThrow(
      'is waiting to start: PodInitializing',
    );

    await lab.apply([
      {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { name: 'settings', namespace },
        data: { word: 'hello\n' },
      },
    ]);
    await untilReady('late');
    // With no probe, it is Ready before it has printed.
    await expect
      .poll(() => kubectl('logs', 'late', '-c', 'main'))
      .toBe('hello\ninit\nsidecar\nagent-test late\nlate\n');
    await kubectl('delete', 'pod', 'late', '--timeout=30s');
    expect((await untilEvent('late', 'Killing')).message).toMatch(/^Stopping container/);
  });

  test('reports a missing program, and the failures that annotations script', async () => {
    await lab.apply([
      pod('absent', { command: ['/no-such-program'] }),
      pod('greedy', shell(UNTIL_STOPPED), {}, { 'lab.whyz/oom-after': '1s' }),
      pod('unpulled', {}, {}, { 'lab.whyz/pull-error': 'not found' }),
    ]);
    expect(await lastExit('absent')).toMatchObject({ exitCode: 128, reason: 'StartError' });
    expect(await lastExit('greedy')).toMatchObject({ exitCode: 137, reason: 'OOMKilled' });
    expect((await untilEvent('unpulled', 'BackOff')).message).toBe('Back-off pulling image "lab/main:1"');
  });

  test('serves a node that a scenario adds, with scripted pods on it', async () => {
    // Unschedulable, so that no other test's pod lands on a node that is about to go.
    const node = { ...labNode('agent-test'), spec: { unschedulable: true } };
    await lab.apply([node, pod('bulk', {}, { nodeName: 'agent-test' }, { 'lab.whyz/scripted': 'true' })]);
    await untilReady('bulk');
    expect((await getPod('bulk')).status).toMatchObject({
      phase: 'Running',
      podIP: expect.stringMatching(/^10\.244\./),
    });
    await kubectl('delete', 'pod', 'bulk', '--timeout=30s');
    await lab.remove([node]);
  });
});
