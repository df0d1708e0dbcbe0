import { Readable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { readManifestFile, type ReadManifests } from './read-file';

function read(text: string | Buffer): Promise<ReadManifests> {
  return readManifestFile('app.yaml', Readable.from([Buffer.from(text)]));
}

async function places(text: string | Buffer): Promise<string[]> {
  const { manifests } = await read(text);
  return manifests.map(({ line, object }) => `${line} ${object.kind}/${object.metadata.name}`);
}

async function objectOf(text: string): Promise<unknown> {
  return (await read(text)).manifests[0]?.object;
}

const yaml = (kind: string, name: string, rest: string = '', apiVersion: string = 'v1'): string =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${name}\n${rest}`;
const map = (name: string, rest?: string): string => yaml('ConfigMap', name, rest);
const json = (name: string): object => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } });
const pod = (rest: string): string => yaml('Pod', 'loom', `spec:\n  containers:\n  - name: main\n${rest}`);
const hook = (name: string, events: string): string =>
  map(name, `  annotations: {helm.sh/hook: "${events}"}\n`);

describe('forms', () => {
  const many = `%YAML 1.1\n---\n# only a comment\n---\n\n${map('a')}...\n--- # next\n${map('b')}---\nnull\n---`;

  it.each([
    ['LF', Buffer.from(many)],
    ['CRLF with a mark', Buffer.from(`\ufeff${many.replaceAll('\n', '\r\n')}`)],
    ['UTF-16', Buffer.from(`\ufeff${many}`, 'utf16le')],
  ])('reads documents among empty ones, in %s', async (_, bytes) => {
    expect(await places(bytes)).toEqual(['6 ConfigMap/a', '12 ConfigMap/b']);
    expect((await read(bytes)).notes).toEqual([]);
  });

  it('opens nested and typed lists, but not a kind that is only named like one', async () => {
    const list = `kind: List\nitems:\n- apiVersion: v1\n  kind: SecretList\n  items:\n  - metadata: {name: a}\n-\n- kind: List\n  items:\n`;
    expect(await places(`${list}---\n${yaml('AllowList', 'b', '', 'loom.io/v1')}`)).toEqual([
      '6 Secret/a',
      '11 AllowList/b',
    ]);
  });

  it('reads JSON arrays, lists and concatenated objects', async () => {
    const list = JSON.stringify({ kind: 'List', items: [json('d')] }, null, '\t');
    const text = `${JSON.stringify(json('a"}'))}${JSON.stringify(json('b'))}\n[\n${JSON.stringify(json('c'))}]\n${list}\n# end`;
    expect(await places(text)).toEqual([
      '1 ConfigMap/a"}',
      '1 ConfigMap/b',
      '3 ConfigMap/c',
      '7 ConfigMap/d',
    ]);
  });

  it('reads YAML that opens like JSON', async () => {
    expect(await places('{apiVersion: v1, kind: Namespace, metadata: {name: a},}')).toEqual([
      '1 Namespace/a',
    ]);
  });

  it('follows anchors and merges, and takes the last of two equal keys', async () => {
    const text = map('a', '  labels: &l {p: old, p: new}\n  annotations:\n    <<: *l\n    q: own\n');
    expect(await objectOf(text)).toMatchObject({ metadata: { annotations: { p: 'new', q: 'own' } } });
  });

  it('ignores indentation between brackets and quotes, as kubectl does', async () => {
    const rest = `    args: [\n    "a]", # it's [\n'b'\n]\n    image: "c\n  d"\n    command: ['e\nf']\n`;
    expect(await objectOf(pod(rest))).toHaveProperty('spec.containers', [
      { name: 'main', args: ['a]', 'b'], image: 'c d', command: ['e f'] },
    ]);
    await expect(read(pod(`${rest}    ports: 1\n`))).rejects.toThrow('line 16: ');
  });

  it('reads scalars as kubectl does, and keeps an unknown kind as it is', async () => {
    const spec =
      'spec: [yes, Off, 0644, 0x1f, 1_000, 1e3, 12:30, 2025-03-04, e3, ., 1234e567, =, ~, !!str 1]';
    expect(await objectOf(yaml('Service', 'a', spec, 'serving.knative.dev/v1'))).toMatchObject({
      spec: [true, false, 420, 31, 1000, 1000, '12:30', '2025-03-04', 'e3', '.', '1234e567', '=', null, '1'],
    });
  });

  it('names an object by its generateName, and notes what is no object', async () => {
    const text =
      'replicas: 2\n---\napiVersion: batch/v1\nkind: Job\nmetadata: {generateName: run-}\n---\nhello';
    expect(await places(text)).toEqual(['3 Job/run-']);
    expect((await read(text)).notes).toEqual([
      'Skipped what is no Kubernetes object in app.yaml, at lines 1 and 7.',
    ]);
  });
});

describe('Helm', () => {
  it('reads a dry run without its values, its notes and the hooks that an upgrade does not run', async () => {
    const { manifests, notes } = await read(
      `Pulled: example.com/loom:1\nDigest: sha256:00\nRelease "loom" has been upgraded. Happy Helming!\n` +
        `NAME: loom\nLAST DEPLOYED: Tue Mar  4 09:30:00 2025\nCOMPUTED VALUES:\n${map('value')}HOOKS:\n` +
        `---\n${hook('test', 'test')}---\n${hook('gone', 'pre-delete')}---\n${hook('first', 'test, pre-upgrade')}` +
        `MANIFEST:\n---\n${map('own')}\nNOTES:\nTry this: {\n---\n${map('example')}`,
    );
    expect(manifests.map(({ object, isHook }) => [object.metadata.name, isHook])).toEqual([
      ['first', true],
      ['own', false],
    ]);
    expect(notes).toEqual(['Skipped the objects that follow Helm’s NOTES in app.yaml.']);
  });

  it('reads on after rendered notes', async () => {
    const text = `---\n# Source: a/templates/NOTES.txt\n1. Run: a: b\n---\n# Source: a/templates/a.yaml\n${map('a')}`;
    expect(await places(text)).toEqual(['6 ConfigMap/a']);
  });

  it('removes nulls, and gives a quantity as text', async () => {
    const text = pod('    env:\n    args: [a, null]\n    resources: {limits: {memory: 1000}}\n  -\n');
    expect(
      await objectOf(text.replace('loom\n', 'loom\n  namespace: ""\n  annotations: null\n')),
    ).toStrictEqual({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: 'loom' },
      spec: { containers: [{ name: 'main', args: ['a'], resources: { limits: { memory: '1000' } } }] },
    });
  });
});

it('keeps only the keys of a Secret', async () => {
  const rest =
    '  annotations: {last: hunter2}\ndata: {a: hunter2, b: }\nstringData: {c: hunter2}\nd: hunter2';
  expect(await objectOf(yaml('Secret', 'a', rest))).toEqual({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'a', annotations: { last: '' } },
    data: { a: '', b: '' },
    stringData: { c: '' },
  });
});

it('drops the schemas of a CRD', async () => {
  const spec = `spec:\n  group: loom.io\n  scope: Cluster\n  names: {kind: Beam, plural: beams}\n  versions:\n  - {name: v1, served: true, schema: {openAPIV3Schema: {}}}`;
  const object = await objectOf(yaml('CustomResourceDefinition', 'a', spec, 'apiextensions.k8s.io/v1'));
  expect(object).toHaveProperty('spec.versions', [{ name: 'v1', served: true, storage: false }]);
});

it.each([
  [map('a', 'data:\n  a: hunter2: b\n'), 'line 7: the indentation is wrong, or a value'],
  [map('a', 'data:\n  a: "hunter2\n  b: "c"\n  d: e\n'), 'line 7: a quote'],
  [map('a', 'data:\n\ta: hunter2\n'), 'line 7: it is indented with a tab'],
  [map('a', 'data:\n  a: *hunter2\n'), 'line 7: an alias names no anchor'],
  [map('a', 'data:\n  a: "\\hunter2"\n'), 'line 7: a backslash'],
  [map('a', 'data: &hunter2\n  a: *hunter2\n'), 'line 2: this document merges'],
  [map('{{ .Values.hunter2 }}'), 'line 5: it is not YAML, and looks like a chart’s template; render it'],
  [`{{- if .Values.hunter2 }}\n${map('a')}{{- end }}`, 'chart’s template; render it'],
  ['{\n"a": "hunter2"\n"b": 1}', 'line 4: a quote, bracket, comma'],
  ['{"kind": "List", "items": [\n{"a": "hunter2"}', 'line 3: '],
  [
    pod('    env:\n    -\n    - name: hunter2\n      value: 1\n'),
    'line 12: the Pod’s spec.containers[0].env[1].value must be text',
  ],
  [pod('    args: hunter2\n'), 'line 9: the Pod’s spec.containers[0].args must be a list'],
  ['{"apiVersion": "v1", "kind": "Pod", "metadata": {},\n"spec": 1}', 'line 3: the Pod’s spec must be a map'],
  [
    yaml('Role', 'a', 'rules:\n- resources: [pods]', 'rbac.authorization.k8s.io/v1'),
    'line 7: the Role’s rules[0].verbs is missing',
  ],
  [`\`\`\`yaml\n${map('a')}\`\`\``, 'line 2: it is inside a Markdown fence'],
  [map('a').replace(': ', ':\u00a0'), 'line 2: it has no-break spaces'],
  ['// hunter2\n{\n"kind": "List"\n}', 'line 2: a comment starts with //'],
  [yaml('secret', 'a'), 'line 3: the kind must be spelled Secret'],
  [map(''), 'line 4: metadata.name is missing'],
  ['kind: Role\nmetadata: {name: a}', 'line 2: the object has no apiVersion'],
  ['apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization', 'line 2: it is a kustomization'],
])('faults %j, and quotes no value', async (text, expected) => {
  const message = await read(`---\n${text}`).then(String, (error: Error) => error.message);
  expect(message).toMatch(/^Cannot read app\.yaml, line /);
  expect(message).toContain(expected);
  expect(message).not.toContain('hunter2');
});
