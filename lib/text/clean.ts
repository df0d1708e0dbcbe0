import stripAnsi from 'strip-ansi';

const controlOrBidi = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Drops colour codes and anything else that could steer a terminal. Tabs and line ends stay. */
export function withoutControls(text: string): string {
  return stripAnsi(text).replace(controlOrBidi, '');
}

export function oneLine(text: string): string {
  return withoutControls(text).replace(/\s+/g, ' ').trim();
}
