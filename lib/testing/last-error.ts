import type { Finding } from '../view/finding';
import { info } from './lines';
import { FakeCluster } from './fake-cluster';

/** The cause given to a process that logs `before`, then this error, and exits with it. */
export function causeOfError(text: string, ...before: string[]): Finding | null {
  const fake = new FakeCluster();
  fake
    .pod()
    .start()
    .log(...before.map((line) => info(line)), JSON.stringify({ level: 'fatal', msg: text }))
    .exit(1);
  return fake.entry().cause;
}

/** What a reader is told: the id, and the summary with the subject. */
export function verdictOn(text: string, ...before: string[]): { id?: string; told: string } {
  const cause = causeOfError(text, ...before);
  return { id: cause?.id, told: `${cause?.summary} ${cause?.subject}` };
}
