import type { V1Deployment, V1PolicyRule } from '@kubernetes/client-node';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { connectLab } from '../cluster/lab';
import { PROJECT_ROOT } from '../cluster/tools';
import type { Manifest } from '../scenarios/builders/scenario';
import { CHART, helm, render, withChart } from './helm';
import { startPrometheus } from './prometheus';
import { runWhyz } from './whyz';

const lab = connectLab();
const release = { name: 'whyz', namespace: 'chart-render' };

const everything = {
  image: { repository: 'registry.example/whyz', digest: `sha256:${'a'.repeat(64)}` },
  imagePullSecrets: [{ name: 'pull' }],
  namespaces: ['chart-render', 'default'],
  rbac: { readClusterScoped: true, podProxy: true, portForward: true },
  serviceAccount: { name: 'viewer', annotations: { team: 'platform' } },
  auth: {
    mode: 'proxy',
    proxy: {
      userHeader: 'X-User',
      groupsHeader: 'X-Groups',
      userPrefix: 'oidc:',
      groupsPrefix: 'oidc:',
      sidecar: { image: 'oauth2-proxy', ports: [{ containerPort: 4180 }] },
    },
  },
  basePath: '/whyz/',
  allowedHosts: ['other.example'],
  allWorkloads: true,
  stacks: false,
  workloads: [{ namespace: 'db', name: 'operator', settings: { 'whyz/queue-limit': 100 } }],
  logFormat: 'text',
  history: { persistent: true, storageClass: 'fast', size: '5Gi' },
  service: { port: 8080, annotations: { team: 'platform' } },
  ingress: { enabled: true, className: 'nginx', host: 'ops.example', tlsSecret: 'ops-tls' },
  networkPolicy: {
    enabled: true,
    from: [{ podSelector: {} }],
    egress: [{ to: [{ namespaceSelector: {} }] }],
  },
  serviceMonitor: { enabled: true, labels: { release: 'prometheus' } },
  prometheusRule: { enabled: true },
  podAnnotations: { team: 'platform' },
  podLabels: { team: 'platform', 'app.kubernetes.io/name': 'breaks-the-selector' },
  priorityClassName: 'high',
  nodeSelector: { pool: 'system' },
  tolerations: [{ operator: 'Exists' }],
  affinity: { nodeAffinity: {} },
  extraEnv: [{ name: 'TZ', value: 'UTC' }],
  extraVolumes: [{ name: 'extra', emptyDir: {} }],
};

const [defaults, full] = await Promise.all([render(release, {}), render(release, everything)]);

const doc = (name: string) => readFileSync(join(PROJECT_ROOT, 'docs', name), 'utf8');
const one = (objects: Manifest[], kind: string) => objects.find((object) => object.kind === kind)!;
const podOf = (objects: Manifest[]) => (one(objects, 'Deployment') as V1Deployment).spec!.template.spec!;
const argsOf = (objects: Manifest[]) => podOf(objects).containers[0]!.args!;

/** Each right that the account is bound to, as "VERB RESOURCE". */
function rightsOf(objects: Manifest[], account: string): string[] {
  const bound = objects
    .filter(({ subjects }) => (subjects as { name: string }[] | undefined)?.[0]?.name === account)
    .map(({ roleRef }) => (roleRef as { name: string }).name);
  const rights = objects
    .filter(({ metadata }) => bound.includes(metadata!.name!))
    .flatMap(({ rules = [] }) => rules as V1PolicyRule[])
    .flatMap(({ verbs, resources = [], nonResourceURLs = [] }) =>
      verbs.flatMap((verb) => [...resources, ...nonResourceURLs].map((target) => `${verb} ${target}`)),
    );
  return [...new Set(rights)].sort();
}

describe('the defaults', () => {
  test('pass helm lint, and name the version of the package', async () => {
    await helm(['lint', '--strict', CHART]);
    const { version } = parse(readFileSync(join(PROJECT_ROOT, 'package.json'), 'utf8')) as {
      version: string;
    };
    expect(podOf(defaults).containers[0]?.image).toBe(`whyz:${version}`);
  });

  test('ask for a sign-in, and expose nothing', () => {
    expect(argsOf(defaults)).toContain('--auth=kubernetes');
    expect(one(defaults, 'Service').spec).toMatchObject({ type: 'ClusterIP' });
    expect(one(defaults, 'Ingress')).toBeUndefined();
    expect(podOf(defaults).containers[0]?.securityContext?.readOnlyRootFilesystem).toBe(true);
  });

  test('only list and watch, but for logs, what a restart needs, the two reviews and the metrics token', () => {
    expect(rightsOf(defaults, 'whyz').filter((right) => !/^(list|watch) [a-z]+$/.test(right))).toEqual([
      'create serviceaccounts/token',
      'create subjectaccessreviews',
      'create tokenreviews',
      'get customresourcedefinitions',
      'get namespaces',
      'get persistentvolumeclaims',
      'get pods/log',
      'get serviceaccounts',
    ]);
    expect(rightsOf(defaults, 'whyz-metrics')).toEqual(['get /metrics']);
  });
});

test('the defaults store no token', () => {
  expect(one(defaults, 'Secret')).toBeUndefined();
  expect(argsOf(defaults)).toContain('--metrics-account=chart-render/whyz-metrics');
});

test('without its own RBAC, the chart prints commands that let whyz ask for the metrics token', async () => {
  const other = { name: 'whyz', namespace: 'chart-notes' };
  const home = [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: other.namespace } }];
  await lab.apply(home);
  onTestFinished(() => lab.remove(home));
  const notes = await withChart(['install', '--dry-run=client'], other, { rbac: { create: false } });
  for (const [command] of notes.matchAll(/create role.*/g)) await lab.kubectl(command.split(' '));
  const request = ['create', 'serviceaccounts/whyz-metrics', '--subresource=token', '-n', other.namespace];
  const as = `--as=system:serviceaccount:${other.namespace}:whyz`;
  await expect.poll(() => lab.kubectl(['auth', 'can-i', ...request, as])).toContain('yes');
});

test('no id is pinned that OpenShift would refuse, and elsewhere a claim can be written', async () => {
  const ids = /"(runAsUser|runAsGroup|fsGroup)"/;
  expect(JSON.stringify(defaults)).not.toMatch(ids);
  expect(podOf(full).securityContext).toMatchObject({ runAsNonRoot: true, fsGroup: 65532 });
  const onOpenShift = await withChart(
    ['template', '--api-versions=security.openshift.io/v1'],
    release,
    everything,
  );
  expect(onOpenShift).not.toMatch(/(runAsUser|runAsGroup|fsGroup):/);
  // With no id in the pod, the kubelet can prove runAsNonRoot only of a number.
  expect(readFileSync(join(CHART, '../Dockerfile'), 'utf8')).toMatch(/^USER 65532:65532$/m);
});

describe('every option at once', () => {
  test('adds only the two ways to a pod, and never Secrets, ConfigMaps or a wildcard', () => {
    const rights = rightsOf(full, 'viewer');
    expect(rights.filter((right) => !rightsOf(defaults, 'whyz').includes(right))).toEqual([
      'create pods/portforward',
      'get pods/portforward',
      'get pods/proxy',
    ]);
    expect(rights.join()).not.toMatch(/secrets|configmaps|\*/);
  });

  test('grants no right that docs/security.md does not explain, and has no value that docs/install.md lacks', () => {
    for (const right of rightsOf(full, 'viewer'))
      expect(doc('security.md')).toContain(`\`${right.split(' ')[1]}\``);
    const values = parse(readFileSync(join(CHART, 'values.yaml'), 'utf8')) as object;
    for (const key of Object.keys(values)) expect(doc('install.md')).toContain(`\`${key}`);
  });

  test('is taken by the API server, with no warning under the restricted profile', async () => {
    const labels = { 'pod-security.kubernetes.io/warn': 'restricted' };
    await lab.apply([{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: release.namespace, labels } }]);
    const items = full.filter(({ apiVersion }) => !apiVersion.startsWith('monitoring.coreos.com'));
    const created = await lab.kubectl(
      ['create', '--dry-run=server', '--validate=strict', '--warnings-as-errors', '-o=name', '-f', '-'],
      JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
    );
    expect(created.trim().split('\n')).toHaveLength(items.length);
  });

  test('gives whyz only flags that it takes', async () => {
    // The config file is the first thing that it looks for once the flags have passed.
    const { stderr } = await runWhyz(argsOf(full));
    expect(stderr).toContain('Cannot read --config /etc/whyz/config.yaml');
    expect(argsOf(full)).toEqual(
      expect.arrayContaining([
        '--trusted-proxy=127.0.0.1/32',
        '--proxy-groups-prefix=oidc:',
        '--base-path=/whyz',
        '--allowed-host=ops.example',
        '--reach=port-forward',
      ]),
    );
  });

  test("leads the Ingress to the sidecar, which gets none of whyz's tokens", () => {
    expect(one(full, 'Ingress').spec).toMatchObject({
      rules: [{ http: { paths: [{ path: '/whyz', backend: { service: { port: { name: 'proxy' } } } }] } }],
    });
    expect(podOf(full).automountServiceAccountToken).toBe(false);
    expect(podOf(full).containers[1]).not.toHaveProperty('volumeMounts');
  });

  test('scrapes with an account of its own, whose token is in no pod', () => {
    expect(one(full, 'ServiceMonitor').spec).toMatchObject({
      endpoints: [{ port: 'http', authorization: { credentials: { name: 'whyz-scrape', key: 'token' } } }],
    });
    expect(
      full
        .filter(({ metadata }) => metadata?.name === 'whyz-scrape')
        .map(({ kind }) => kind)
        .sort(),
    ).toEqual(['Secret', 'ServiceAccount']);
    expect(rightsOf(full, 'whyz-scrape')).toEqual(['get /metrics']);
    expect(JSON.stringify([podOf(full), defaults])).not.toContain('whyz-scrape');
  });

  test('has valid alerts on this release that link to it', async () => {
    const spec = one(full, 'PrometheusRule').spec as {
      groups: { rules: { expr: string; annotations: Record<string, string> }[] }[];
    };
    const prometheus = await startPrometheus({ rules: JSON.stringify(spec), jobs: {} });
    onTestFinished(() => prometheus.stop());
    expect(JSON.stringify(await prometheus.api('rules'))).toContain('WhyzControllerFailing');
    for (const { expr, annotations } of spec.groups.flatMap(({ rules }) => rules)) {
      expect(annotations.dashboard_url).toMatch(/^https:\/\/ops\.example\/whyz\//);
      const [, id] = annotations.dashboard_url?.split('?id=') ?? [];
      expect(annotations.incident_url).toBe(id && `https://ops.example/whyz/incidents/?id=${id}`);
      expect(expr).not.toMatch(/whyz_\w+\b(?!\{namespace="chart-render", job="whyz")/);
    }
  });
});

test('without ClusterRoles, every object is in a namespace', async () => {
  const objects = await render(release, { namespaces: ['a', '007'], rbac: { clusterRoles: false } });
  expect(new Set(objects.map(({ metadata }) => metadata?.namespace))).toEqual(
    new Set([release.namespace, 'a', '007']),
  );
});

test('two releases of one name share no object', async () => {
  const id = ({ kind, metadata }: Manifest) => `${kind}/${metadata?.namespace}/${metadata?.name}`;
  const other = (await render({ ...release, namespace: 'other' }, everything)).map(id);
  expect(full.map(id).filter((each) => other.includes(each))).toEqual([]);
});

test('what you bring is used, and not created', async () => {
  const objects = await render(release, {
    rbac: { create: false },
    serviceAccount: { create: false, name: 'mine' },
    metricsToken: { existingSecret: 'my-token' },
    history: { existingClaim: 'my-claim' },
    serviceMonitor: { enabled: true, tokenSecret: 'my-scraper' },
  });
  expect(objects.map(({ kind }) => kind).sort()).toEqual(['Deployment', 'Service', 'ServiceMonitor']);
  expect(JSON.stringify(one(objects, 'ServiceMonitor'))).toContain('my-scraper');
  expect(podOf(objects).serviceAccountName).toBe('mine');
  expect(JSON.stringify(podOf(objects).volumes)).toMatch(/my-claim.*my-token/);
});

test('the sidecar in docs/install.md gives whyz the flags that docs/sign-in.md is tested with', async () => {
  const example = /```yaml\n(auth:[^]*?)```/.exec(doc('install.md'))![1]!;
  const objects = await render(release, parse(example) as object);
  const flags = [...doc('sign-in.md').matchAll(/(--proxy-[a-z-]+) ([A-Za-z][\w:-]*)/g)];
  expect(flags).toHaveLength(2);
  expect(argsOf(objects).filter((arg) => arg.startsWith('--proxy-'))).toEqual(
    flags.map(([, flag, value]) => `${flag}=${value}`),
  );
  const { containers, volumes } = podOf(objects);
  expect(volumes?.map(({ name }) => name)).toContain(containers[1]?.volumeMounts?.[0]?.name);
});

test('a NetworkPolicy with no peers admits nobody', async () => {
  const { spec } = one(await render(release, { networkPolicy: { enabled: true } }), 'NetworkPolicy');
  expect(spec).toMatchObject({ policyTypes: ['Ingress'] });
  expect(spec).not.toHaveProperty('ingress');
});

test.each([
  [{ namespace: ['db'] }, /namespace.*not allowed/],
  [{ rbac: { portforward: true } }, /portforward.*not allowed/],
  [{ rbac: { portForward: 'false' } }, /portForward/],
  [{ auth: { mode: 'oidc' } }, /auth.mode/],
  [{ namespaces: ['db,web'] }, /namespaces/],
  [{ basePath: 'whyz' }, /basePath/],
  [{ allowedHosts: ['a\n--auth=none'] }, /allowedHosts/],
  [{ auth: { mode: 'proxy' } }, /needs auth.proxy.sidecar/],
  [{ auth: { proxy: { trustedCIDRs: ['10.0.0.0/8'] } } }, /without auth.mode=proxy/],
  [{ rbac: { clusterRoles: false } }, /needs namespaces/],
  [{ serviceAccount: { create: false } }, /needs serviceAccount.name/],
  [{ serviceAccount: { name: 'whyz-metrics' } }, /metrics account/],
  [{ ingress: { enabled: true } }, /needs ingress.host/],
  [{ prometheusRule: { enabled: true } }, /needs externalURL/],
  [{ serviceMonitor: { enabled: true, tokenSecret: 'whyz-metrics' } }, /must not be the metrics token/],
  [{ serviceMonitor: { enabled: true }, serviceAccount: { name: 'whyz-scrape' } }, /scrape account/],
])('%j is refused by name', async (values, message) => {
  const problem = await withChart(['template'], release, values).catch((error: Error) => error.message);
  expect(problem.split('Error:')[1]).toMatch(message);
});
