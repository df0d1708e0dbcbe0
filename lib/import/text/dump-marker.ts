import { noPrompt, type Prompt } from './prompt';

const marker =
  /==== (START|END) logs for container ([a-z\d-]{1,63}) of pod ([a-z\d-]{1,63})\/([a-z\d.-]{1,253}) ====$/;

/** `kubectl cluster-info dump` puts these around each log. `before` is a last line that had no line end. */
export function readDumpMarker(text: string): { before: string; prompt: Prompt } | null {
  const match = text.includes(' logs for container ') ? marker.exec(text.trimEnd()) : null;
  if (!match) return null;
  const [, edge, container = null, namespace = null, pod = null] = match;
  const before = text.slice(0, match.index);
  if (edge === 'END') return { before, prompt: noPrompt };
  return /^[\s>]*$/.test(before)
    ? { before: '', prompt: { ...noPrompt, namespace, pod, container, isCertain: true } }
    : null;
}
