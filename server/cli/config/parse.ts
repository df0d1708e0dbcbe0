import { isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments, type Document } from 'yaml';
import type { ConfiguredWorkload } from '../../../lib/kube/configured';
import type { Settings } from '../../../lib/observations/facts';
import { redact } from '../../../lib/parse/redact';
import { parseSettings } from '../../../lib/parse/settings';
import { truncate } from '../../../lib/text/format';
import { parseTarget } from '../status/target';
import { workloadKinds } from '../../../lib/kube/kinds/registry';

type Path = (string | number)[];

class Mistake extends Error {
  constructor(
    readonly path: Path,
    message: string,
  ) {
    super(message);
  }
}

const objectName = /^[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?$/;

/** Reads YAML or JSON. Throws on the first mistake, with a message that begins with its line. */
export function parseConfig(text: string): ConfiguredWorkload[] {
  const lineCounter = new LineCounter();
  // Every scalar stays as it was typed, as in an annotation: the namespace 007 is not the number 7.
  const options = {
    schema: 'failsafe',
    merge: true,
    lineCounter,
    prettyErrors: false,
    logLevel: 'error',
  } as const;
  const failure = (offset: number, message: string): Error =>
    new Error(`line ${lineCounter.linePos(offset).line}: ${message}`);

  return parseAllDocuments(text, options).flatMap((document) => {
    const [error] = document.errors;
    if (error) {
      const line = text.split('\n')[lineCounter.linePos(error.pos[0]).line - 1]?.trim();
      throw failure(error.pos[0], `${redact(error.message)}${line ? `, at ${shown(line)}` : ''}`);
    }
    try {
      return workloadsIn(document.toJS());
    } catch (error) {
      throw error instanceof Mistake ? failure(offsetOf(document, error.path), error.message) : error;
    }
  });
}

function workloadsIn(root: unknown): ConfiguredWorkload[] {
  if (isBlank(root)) return [];
  const { workloads } = mapAt([], root, ['workloads']);
  if (isBlank(workloads)) return [];
  if (!Array.isArray(workloads)) throw unexpected(['workloads'], workloads, 'a list');
  return workloads.map((entry, index) => {
    const path = ['workloads', index];
    const { namespace, kind, name, settings } = mapAt(path, entry, ['namespace', 'kind', 'name', 'settings']);
    return {
      namespace: nameAt([...path, 'namespace'], namespace),
      kind: isBlank(kind) ? null : kindAt([...path, 'kind'], kind),
      name: nameAt([...path, 'name'], name),
      settings: settingsAt([...path, 'settings'], settings),
    };
  });
}

function nameAt(path: Path, value: unknown): string {
  if (typeof value === 'string' && !isBlank(value) && objectName.test(value.trim())) return value.trim();
  throw unexpected(path, value, 'a name of lower-case letters, digits, "-" and "."');
}

function kindAt(path: Path, value: unknown): string | null {
  try {
    return parseTarget(`${String(value).trim()}/name`).kind;
  } catch {
    throw unexpected(path, value, `${workloadKinds.map(({ kind }) => kind).join(', ')} or Pod`);
  }
}

function settingsAt(path: Path, given: unknown): Settings {
  const all: Settings = {};
  for (const [key, typed] of Object.entries(mapAt(path, given, null))) {
    const at = [...path, key];
    const isList =
      key === 'whyz/ignore' && Array.isArray(typed) && typed.every((item) => typeof item === 'string');
    const value = isList ? typed.join(',') : typed;
    if (!key.startsWith('whyz/')) {
      throw new Mistake(at, `${found(at, value)}, but the name of a setting begins with "whyz/"`);
    }
    if (typeof value !== 'string') throw unexpected(at, value, 'one value, written as in the annotation');
    if (value.includes('\uFFFD')) throw unexpected(at, value, 'text in UTF-8 or UTF-16');
    const { settings, errors } = parseSettings({ [key]: value });
    if (errors[0]) throw new Mistake(at, errors[0]);
    Object.assign(all, settings);
  }
  return all;
}

function mapAt(path: Path, value: unknown, keys: string[] | null): Record<string, unknown> {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    const expected = keys ? `a map with ${keys.join(', ')}` : 'a map such as { whyz/queue-limit: 100 }';
    throw unexpected(path, value, expected);
  }
  for (const [key, inner] of Object.entries(value)) {
    if (!keys || keys.includes(key)) continue;
    const at = [...path, key];
    throw new Mistake(at, `${found(at, inner)}, but there is no such key here; use ${keys.join(', ')}`);
  }
  return value as Record<string, unknown>;
}

function isBlank(value: unknown): boolean {
  return value === undefined || value === null || value === '' || value === 'null' || value === '~';
}

function unexpected(path: Path, value: unknown, expected: string): Mistake {
  return new Mistake(path, `${found(path, value)}; expected ${expected}`);
}

function found(path: Path, value: unknown): string {
  const key = path.at(-1) ?? 'the file';
  return `${typeof key === 'number' ? `workload ${key + 1}` : truncate(key, 80)} is ${shown(value)}`;
}

function shown(value: unknown): string {
  if (value === undefined) return 'missing';
  if (typeof value === 'string') return JSON.stringify(truncate(redact(value), 80));
  return value === null ? 'empty' : Array.isArray(value) ? 'a list' : 'a map';
}

/** Of the deepest part of the path that is in the file. */
function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const marker = pair?.key ?? node;
    if (isNode(marker)) offset = marker.range?.[0] ?? offset;
  }
  return offset;
}
