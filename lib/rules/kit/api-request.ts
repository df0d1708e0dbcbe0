import { capture } from './wording';

/** What a failed call to the API server asked for. */
export interface FailedRequest {
  resource: string;
  /** Empty for the core group. */
  group: string;
  version: string | null;
}

const apiPath =
  /\/(?:api|apis\/(?<group>[a-z][a-z\d.-]{0,252}))\/(?<version>v\d[a-z\d]{0,20})\/(?:watch\/)?(?:namespaces\/[a-z\d-]{1,63}\/)?(?<resource>[a-z][a-z\d]{0,62})/;

/** From the URL, or from client-go's `(get pods.apps)`. */
export function requestIn(text: string): FailedRequest | null {
  const { group = '', version = null, resource } = apiPath.exec(text)?.groups ?? {};
  if (resource) return { resource, group, version };
  const [name, ...rest] =
    capture(text, /\((?:get|list|watch|post|put|patch|delete) ([a-z][\w.-]{0,300})/)?.split('.') ?? [];
  return name ? { resource: name, group: rest.join('.'), version: null } : null;
}

export function requestedName({ resource, group }: FailedRequest): string {
  return group ? `${resource}.${group}` : resource;
}

/** Every `group/version` in the text, once each. */
export function groupVersionsIn(text: string): string[] {
  const pattern =
    /(?:(?<![\w./@-])|(?<=\/apis\/))[a-z][a-z\d.-]{0,252}\/v\d{1,3}(?:(?:alpha|beta)\d{1,3})?(?![\w/.])/g;
  return [...new Set(text.match(pattern))];
}
