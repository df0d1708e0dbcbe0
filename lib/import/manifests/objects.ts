import type * as z from 'zod';
import type { Manifest } from '../../kube/manifest';
import { truncate } from '../../text/format';
import { hookOf } from './helm';
import { mistake, renderKustomization, type Parsed, type Path } from './mistake';
import { anyObject, meantKind, schemaOf } from './schemas';

type Fields = Record<string, unknown>;

/** A number is the line of something that is no Kubernetes object. */
type Found = Manifest | number;

const typeNames: Record<string, string> = {
  string: 'text; quote it if it looks like a number or like yes or no',
  int: 'a whole number',
  number: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a map',
  record: 'a map',
};

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A template that renders nothing leaves a null. In `data` the key still counts. */
function withoutNulls(value: unknown, isData: boolean = false): unknown {
  if (Array.isArray(value)) return value.filter((item) => item !== null).map((item) => withoutNulls(item));
  if (!isFields(value)) return value;
  const kept = Object.entries(value).filter(
    ([key, item]) => key !== 'openAPIV3Schema' && (isData || item !== null),
  );
  return Object.fromEntries(
    kept.map(([key, item]) => [key, withoutNulls(item ?? '', /^(?:data|stringData|binaryData)$/.test(key))]),
  );
}

/** The path as it was before null items were removed, and what is there. */
function original(root: unknown, path: Path): { path: Path; value: unknown } {
  let value = root;
  const steps = path.map((step) => {
    const key = Array.isArray(value)
      ? (value.flatMap((item, at) => (item === null ? [] : [at]))[Number(step)] ?? step)
      : step;
    value = (value as Record<PropertyKey, unknown> | null | undefined)?.[key];
    return key;
  });
  return { path: steps, value };
}

function faultOf(issue: z.core.$ZodIssue, path: Path, value: unknown): string {
  const steps = path.map((step) =>
    typeof step === 'number' ? `[${step}]` : `.${truncate(String(step), 80)}`,
  );
  const expected = issue.code === 'invalid_type' ? typeNames[issue.expected] : null;
  const fault = (value ?? null) === null ? 'is missing' : `must be ${expected ?? 'a whole number or text'}`;
  return `${steps.join('').slice(1)} ${fault}`;
}

/** The objects of a document, out of any lists. `type` is what a typed list says of its items. */
export function* objectsOf(
  file: string,
  document: Parsed,
  value: unknown = document.value,
  path: Path = [],
  type: Fields = {},
): Generator<Found, void, undefined> {
  const failure = (what: string, at: Path = []): Error =>
    mistake(file, document.lineOf([...path, ...at]), what);
  if (value === null) return;
  if (Array.isArray(value)) {
    for (const [at, item] of value.entries()) yield* objectsOf(file, document, item, [...path, at], type);
    return;
  }
  const line = document.lineOf(path);
  if (!isFields(value)) return yield line;

  const apiVersion = value.apiVersion ?? type.apiVersion;
  const kind = value.kind ?? type.kind;
  if (typeof kind === 'string' && kind.endsWith('List') && 'items' in value) {
    const itemType = kind === 'List' ? {} : { apiVersion, kind: kind.slice(0, -'List'.length) };
    return yield* objectsOf(file, document, value.items, [...path, 'items'], itemType);
  }
  if (typeof apiVersion === 'string' && apiVersion.startsWith('kustomize.config.k8s.io/'))
    throw failure(`it is a kustomization; ${renderKustomization}`);
  if (typeof apiVersion !== 'string' || typeof kind !== 'string') {
    if (isFields(value.metadata) && (apiVersion ?? kind))
      throw failure(`the object has no ${typeof kind === 'string' ? 'apiVersion' : 'kind'}`);
    return yield line;
  }

  const schema = schemaOf(apiVersion, kind);
  const meant = schema ? null : meantKind(apiVersion, kind);
  if (meant) throw failure(`the kind must be spelled ${meant}`, ['kind']);
  // Such as a kubeconfig, or the settings of a tool.
  if (!schema && !isFields(value.metadata)) return yield line;
  const given = schema ? withoutNulls(value) : { ...value, metadata: withoutNulls(value.metadata) };
  const { data, error } = (schema ?? anyObject).safeParse(given);
  const [issue] = error?.issues ?? [];
  if (issue) {
    const wrong = original(value, issue.path);
    throw failure(`${schema ? `the ${kind}’s ` : ''}${faultOf(issue, wrong.path, wrong.value)}`, wrong.path);
  }

  const metadata = data?.metadata as Partial<Manifest['object']['metadata']>;
  const name = metadata.name || metadata.generateName;
  if (!name) throw failure('metadata.name is missing', ['metadata']);
  // Charts write an empty namespace for the default one.
  if (!metadata.namespace) delete metadata.namespace;
  const hook = hookOf(metadata.annotations);
  const object = { ...data, apiVersion, kind, metadata: { ...metadata, name } };
  if (hook !== 'other') yield { file, line, isHook: hook === 'runs', object };
}
