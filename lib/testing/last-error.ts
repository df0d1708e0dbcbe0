import type { Finding } from '../view/finding';
import { info } from './lines';
import { Story } from './story';

/** The cause given to a process that logs `before`, then this error, and exits with it. */
export function causeOfError(text: string, ...before: string[]): Finding | null {
  const story = new Story();
  story
    .pod()
    .start()
    .log(...before.map((line) => info(line)), JSON.stringify({ level: 'fatal', msg: text }))
    .exit(1);
  return story.entry().cause;
}

/** What a reader is told: the id, and the summary with the subject. */
export function verdictOn(text: string, ...before: string[]): { id?: string; told: string } {
  const cause = causeOfError(text, ...before);
  return { id: cause?.id, told: `${cause?.summary} ${cause?.subject}` };
}
