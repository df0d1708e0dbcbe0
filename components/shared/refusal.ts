export const silence = 'The whyz server is not answering.';

/** Why whyz, or a proxy in front of it, turned a request down. */
export async function refusalIn(response: Response): Promise<string> {
  const body = (await response.json().catch(() => null)) as { error?: unknown } | null;
  if (typeof body?.error === 'string') return body.error;
  if (response.type === 'opaqueredirect') return 'Your session has ended. Reload the page.';
  return `The answer was HTTP ${response.status}.`;
}
