// eslint-disable-next-line no-control-regex
const escapeSequence = /\u001b\[[0-9;?]{0,40}[@-~]/g;
const controlOrBidi = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Drops colour codes and anything else that could steer a terminal. Tabs and line ends stay. */
export function withoutControls(text: string): string {
  return text.replace(escapeSequence, '').replace(controlOrBidi, '');
}

export function oneLine(text: string): string {
  return withoutControls(text).replace(/\s+/g, ' ').trim();
}
