import { noPrompt, type Prompt } from '../../text/prompt';

/**
 * What a path tells of a file, by one tool's way of naming them: whose log it is, or that it is of no use
 * (`other`). Null leaves it to the file's content.
 */
export type Layout = (path: string) => Prompt | 'other' | null;

export const label = String.raw`[a-z\d][a-z\d-]{0,62}`;
export const podName = String.raw`[a-z\d][a-z\d.-]{0,252}`;

/** `pattern` has the groups `namespace`, `pod` and `container`, and perhaps `previous`. */
export function logAt(pattern: string): (path: string) => Prompt | null {
  const form = new RegExp(`(?:^|/)${pattern}$`);
  return (path) => {
    const groups = form.exec(path)?.groups;
    if (!groups) return null;
    const { namespace = null, pod = null, container = null, previous } = groups;
    return { ...noPrompt, namespace, pod, container, previous: previous !== undefined, isCertain: true };
  };
}
