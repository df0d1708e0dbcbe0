import { explain } from '../explain/explain';
import { KeptLog } from '../model/kept-log';
import type { CauseId, Finding } from '../view/finding';

export function keptLog(text: string): KeptLog {
  const log = new KeptLog();
  for (const [index, line] of text.split('\n').entries())
    log.append({ number: index + 1, at: null, text: line });
  return log;
}

/** The cause that whyz gives for a log that comes with no status. */
export function causeOfLog(...lines: string[]): Finding<CauseId> | null {
  const saved = {
    namespace: null,
    pod: null,
    container: null,
    previous: false,
    log: keptLog(lines.join('\n')),
    lines: lines
      .join('\n')
      .split('\n')
      .map((text, index) => ({ number: index + 1, at: null, text })),
  };
  const { explanation } = explain([{ name: 'saved.log', logs: [saved], objects: null, notes: [] }]);
  return explanation.controllers[0]?.cause ?? null;
}

/** A klog line. */
export function klog(level: 'I' | 'W' | 'E' | 'F', message: string): string {
  return `${level}0314 03:00:00.000000       1 main.go:40] ${message}`;
}
