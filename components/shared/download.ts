const keptForMs = 60_000;

async function refusalIn(response: Response): Promise<string> {
  const body = (await response.json().catch(() => null)) as { error?: unknown } | null;
  if (typeof body?.error === 'string') return body.error;
  if (response.type === 'opaqueredirect') return 'Your session has ended. Reload the page.';
  return `The answer was HTTP ${response.status}.`;
}

/** Saves a file, and resolves with why it could not, or with null. A plain link would fail unseen. */
export async function download(url: string): Promise<string | null> {
  try {
    // A sign-in proxy redirects to its provider once its own session has ended.
    const response = await fetch(url, { redirect: 'manual' });
    if (!response.ok) return await refusalIn(response);
    const link = document.createElement('a');
    link.download = /filename="(.+)"/.exec(response.headers.get('Content-Disposition') ?? '')?.[1] ?? '';
    link.href = URL.createObjectURL(await response.blob());
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), keptForMs);
    return null;
  } catch {
    return 'The whyz server is not answering.';
  }
}
