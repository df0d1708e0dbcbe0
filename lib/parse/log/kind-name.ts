import { truncate } from '../../text/format';

const MAX_INPUT_LENGTH = 500;
const MAX_KIND_LENGTH = 100;

/** Most telling first: an unstructured type's real kind beats its Go type. */
const FORMS = [
  /\bKind=(\w+)/, // apps/v1, Kind=Deployment
  /\bResource=([\w-]+)/, // apps/v1, Resource=deployments
  /"kind": ?"(\w+)"/i, // a GroupKind, or a source, as JSON
  /\[[\w./-]{0,300} ([A-Z]\w{0,100})\]/, // *unstructured.Unstructured[apps/v1 Deployment]
  /^(channel|func) source\b/,
  /^([A-Z]\w{0,100})(?:\.[a-z\d-]|$)/, // Deployment.apps
  /\w\.([A-Z]\w*)/, // *v1.Deployment
];

/** `Deployment`, from any way in which the libraries print a kind. Other text comes back as it is. */
export function shortKind(goTypeOrGvk: string): string {
  const text = goTypeOrGvk
    .slice(0, MAX_INPUT_LENGTH)
    .trim()
    .replace(/^kind source: /, '');
  for (const form of FORMS) {
    const kind = form.exec(text)?.[1];
    if (kind) return truncate(kind, MAX_KIND_LENGTH);
  }
  return truncate(text, MAX_KIND_LENGTH);
}

export function isPluralOf(kind: string, resource: string): boolean {
  const singular = kind.toLowerCase();
  return [singular, `${singular}s`, `${singular}es`, singular.replace(/y$/, 'ies')].includes(resource);
}
