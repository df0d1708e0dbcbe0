import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { InitialList, type Release } from './initial-list';

function start() {
  const scope = new AbortController();
  onTestFinished(() => scope.abort());
  const told: string[] = [];
  const tell = (what: string) => void told.push(what);
  const list = new InitialList(() => tell('complete'), scope.signal);
  list.onExamined(tell, scope.signal);
  const look = (namespace: string | null) => list.expect('look', scope.signal, namespace);
  const after = async (release?: Release) => {
    release?.();
    await nextTurn();
    return told;
  };
  return { list, look, after, signal: scope.signal };
}

describe('a namespace is called examined', () => {
  it('before a slower one', async () => {
    const { look, after } = start();
    const [db, net] = [look('db'), look('net')];
    expect(await after(net)).toEqual(['net']);
    expect(await after(db)).toEqual(['net', 'db', 'complete']);
  });

  it('only once what concerns the whole cluster is in', async () => {
    const { look, after } = start();
    const [db, nodes] = [look('db'), look(null), look('net')];
    expect(await after(db)).toEqual([]);
    expect(await after(nodes)).toEqual(['db']);
  });

  it.each(['db', null])('only after the work that its picture gives rise to, in %s', async (where) => {
    const { list, look, after, signal } = start();
    const [db] = [look('db'), look('net')];
    let answer: Release | undefined;
    list.beforeComplete('db', () => void (answer ??= look(where)), signal);
    expect(await after(db)).toEqual([]);
    expect(await after(answer)).toEqual(['db']);
  });
});
