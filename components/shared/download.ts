import { refusalIn, silence } from './refusal';

const keptForMs = 60_000;

/** Saves a file, and resolves with its headers or with why it could not. A plain link would fail unseen. */
export async function download(url: string): Promise<{ headers: Headers } | { failure: string }> {
  try {
    // A sign-in proxy redirects to its provider once its own session has ended.
    const response = await fetch(url, { redirect: 'manual' });
    if (!response.ok) return { failure: await refusalIn(response) };
    const file = await response.blob().catch(() => null);
    if (file === null) return { failure: 'The download broke off.' };
    const link = document.createElement('a');
    link.download = /filename="(.+)"/.exec(response.headers.get('Content-Disposition') ?? '')?.[1] ?? '';
    link.href = URL.createObjectURL(file);
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), keptForMs);
    return { headers: response.headers };
  } catch {
    return { failure: silence };
  }
}
