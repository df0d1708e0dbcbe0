// A suggested command must fit the pod at hand. lab/e2e/commands.test.ts runs each kind.
import { describe, expect, test } from 'vitest';
import type { ContainerFact, PodFact } from '../observations/facts';
import { probeFact } from '../testing/facts';
import { error, forbidden, info } from '../testing/lines';
import { FakeCluster } from '../testing/fake-cluster';

const stepsOf = (fake: FakeCluster) => fake.entry().cause?.nextSteps ?? [];
const commandsOf = (fake: FakeCluster) =>
  stepsOf(fake)
    .flatMap(({ command }) => command ?? [])
    .join('\n');

function dying(text: string, pod: Partial<PodFact> = {}) {
  const fake = new FakeCluster();
  fake.pod('a', {}, pod).start().log(error('Fatal', text)).exit(1);
  return fake;
}

describe('a hung process', () => {
  function hung(container: Partial<ContainerFact>, pod: Partial<PodFact> = {}) {
    const fake = new FakeCluster();
    fake.pod('a', container, pod).start().log(info('Loading'));
    expect(fake.wait(100).entry().cause?.id).toBe('startup-hang');
    return commandsOf(fake);
  }

  test.each<[string, Partial<ContainerFact>, Partial<PodFact>]>([
    ['with hostPID', {}, { pidNamespace: 'node' }],
    ['that shares its process namespace', {}, { pidNamespace: 'pod' }],
    ['of which that is not known', {}, { pidNamespace: undefined }],
    ['that is static', {}, { isStatic: true }],
    [
      'that must not be root, and whose user only its image knows',
      { runAs: { user: null, nonRoot: true } },
      {},
    ],
  ])('gets no signal to process 1 in a pod %s', (_, container, pod) => {
    expect(hung(container, pod)).toBe('');
  });

  test('is signalled by its own user, where that is known', () => {
    expect(hung({ runAs: { user: 65532, nonRoot: true } })).toMatch(
      /"runAsUser":65532[^]*--profile=restricted/,
    );
  });
});

describe('a grant', () => {
  const denial = forbidden('secrets', 'list', 'in the namespace "shop"');

  test('is never made from a line that was cut short', () => {
    for (let length = denial.indexOf('cannot list') + 12; length < denial.length; length++) {
      const fake = dying(denial.slice(0, length));
      expect([fake.entry().cause?.id, commandsOf(fake).includes('create')], denial.slice(0, length)).toEqual([
        'rbac-denied',
        false,
      ]);
    }
  });

  test.each([
    'system:anonymous',
    'system:serviceaccount:db:default',
    'system:serviceaccount:evil:thief',
    'system:node:a',
    'mallory',
  ])('is not offered as a command to %s', (user) => {
    expect(commandsOf(dying(denial.replace('system:serviceaccount:db:db-operator', user)))).not.toContain(
      'create',
    );
  });

  test('gets another name for another verb on the same resource', () => {
    const nameFor = (verb: string) =>
      /create clusterrole (\S+)/.exec(commandsOf(dying(forbidden('secrets', verb))))?.[1];
    expect(new Set(['list', 'create', 'patch'].map(nameFor)).size).toBe(3);
  });
});

test('--previous is given only for the run before the present one, and no command for an older one', () => {
  const fake = new FakeCluster();
  const pod = fake.pod().start().log(error('Fatal', 'the ledger is sealed')).exit(1);
  expect(commandsOf(fake)).toMatch(/logs db-operator-a -c manager --previous$/);
  fake.wait(10);
  pod.start().log(error('Fatal', 'the ledger is sealed'));
  const end = {
    kind: 'terminated',
    startedAt: fake.now,
    finishedAt: fake.now,
    exitCode: 1,
    reason: 'Error',
    message: null,
  } as const;
  pod.change({ state: { ...end, runId: pod.run.id } }).log();
  expect(commandsOf(fake)).toMatch(/logs db-operator-a -c manager$/);
  pod.exit(1).start().exit(1);
  expect(fake.detail().attempts[0]?.cause?.nextSteps[0]).not.toHaveProperty('command');
});

test('a static pod is told of no Secret', () => {
  const fake = dying('open /certs/tls.key: no such file or directory', { isStatic: true });
  expect(fake.entry().cause?.id).toBe('tls-cert');
  expect(JSON.stringify(stepsOf(fake))).not.toMatch(/secret/i);
});

test('an injected container is not patched into the workload', () => {
  const fake = new FakeCluster();
  const probes = { startup: null, liveness: probeFact(), readiness: null };
  fake
    .pod('a', { name: 'mesh', memoryLimitBytes: 2 ** 26, probes })
    .start()
    .exit(137, 'OOMKilled');
  expect([fake.entry().cause?.id, commandsOf(fake)]).toEqual(['oom-killed', '']);
});
