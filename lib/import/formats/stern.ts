import { byRepeatedNames, peeler, type SavedFormat } from './format';

const label = String.raw`[a-z\d][a-z\d-]{0,62}`;
/** A generated suffix, which no word looks like, or a StatefulSet's ordinal. */
const podName = String.raw`[a-z][a-z\d.-]{0,240}-(?:(?=[a-z]{0,4}\d)[a-z\d]{5}|[b-df-hj-np-tv-z]{5}|\d{1,3})`;
const sternNotice = new RegExp(`^[+-] (?:${label} )?[a-z\\d.-]{1,253} › ${label}$`);

export const stern: SavedFormat[] = [`(${label}) (${podName})`, `()(${podName})`].map((names) => ({
  peel: peeler(
    new RegExp(`^${names} (${label})(?: |$)`),
    (line, [, namespace, pod = null, container = null]) => {
      line.origin = { namespace: namespace || null, pod, container };
    },
  ),
  isProven: byRepeatedNames,
}));

/** stern's own word that it starts or stops following a container. */
export function isSternNotice(text: string): boolean {
  return sternNotice.test(text);
}
