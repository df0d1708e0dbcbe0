import { expect, it } from 'vitest';
import { explain } from '../explain/explain';
import type { Explanation } from '../explain/explanation';
import { limits } from './text/limits';
import { pod, readLines, runtimeForms } from './text/testing/forms';
import { samples } from './text/testing/samples';

const described = `Name:         ${pod}
Namespace:    textile
Controlled By:  ReplicaSet/loom-7c9f6d5b8
Containers:
  manager:
    Image:          loom:1
    State:          Waiting
      Reason:       CrashLoopBackOff
    Last State:     Terminated
      Reason:       Error
      Exit Code:    1
      Started:      Tue, 04 Mar 2025 09:30:00 +0000
      Finished:     Tue, 04 Mar 2025 09:30:10 +0000
    Ready:          False
    Restart Count:  5`.split('\n');
const crash = runtimeForms.timestamps(samples['rbac-denied']);
const next = ['2025-03-04T09:33:00.000000001Z level=info msg="starting"'];

async function explained(...files: string[][]): Promise<Explanation> {
  return explain(await Promise.all(files.map(readLines))).explanation;
}

const causesOf = ({ controllers }: Explanation): unknown[] => controllers.map(({ cause }) => cause?.id);

it.each([
  [described, crash, next],
  [described, next, crash],
  [next, crash, described],
])('makes one diagnosis of a description and two logs, in order %#', async (...files) => {
  expect(causesOf(await explained(...files))).toEqual(['rbac-denied']);
});

it('reads the same log once', async () => {
  expect(await explained(described, crash, crash)).toEqual(await explained(described, crash));
});

it.each([
  'Error from server (Forbidden): pods "loom-0" is forbidden: User "ada" cannot get resource "pods/log" in API group "" in the namespace "textile"',
  'Unable to connect to the server: dial tcp 10.0.0.1:443: i/o timeout',
])('does not blame the pod for: %s', async (line) => {
  const { controllers, notes } = await explained([line]);
  expect(controllers).toEqual([]);
  expect(notes).toEqual([expect.stringContaining('an error of kubectl’s own')]);
});

it('still reads the error of a kubectl that the pod ran', async () => {
  const line =
    'Error from server (Forbidden): secrets is forbidden: User "system:serviceaccount:textile:loom" cannot list resource "secrets" in API group "" in the namespace "textile"';
  expect(causesOf(await explained([line]))).toEqual(['rbac-denied']);
});

it('keeps a description that more lines follow than a document may have', async () => {
  const killed = described.map((line) => line.replace(/Error$/, 'OOMKilled').replace(/ 1$/, ' 137'));
  const long = await explained([...killed, ...Array<string>(limits.documentLines).fill('')]);
  expect(causesOf(long)).toEqual(causesOf(await explained(killed)));
  expect(long.notes).toEqual([expect.stringContaining('only in the first')]);
}, 60_000);
