import { expect, test } from 'vitest';
import { Bench } from '../../collect/testing/bench';
import { named, operatorDeployment } from '../../collect/testing/objects';
import { parseConfig } from './parse';
import { decode, readConfig } from './read';

const yaml = `workloads:
  - namespace: db
    kind: deploy
    name: operator
    settings:
      whyz/watch: true
      whyz/queue-limit: 100
`;
const settings = { watch: true, queueLimits: [{ queue: null, limit: 100 }] };
const expected = [{ namespace: 'db', kind: 'Deployment', name: 'operator', settings }];
const json = { workloads: [{ ...expected[0], settings: { 'whyz/watch': true, 'whyz/queue-limit': 100 } }] };

test.each([
  ['YAML', Buffer.from(yaml)],
  ['JSON with tabs', Buffer.from(JSON.stringify(json, null, '\t'))],
  ['a BOM and CRLF', Buffer.from(`\uFEFF${yaml.replaceAll('\n', '\r\n')}`)],
  ['UTF-16LE', Buffer.from(`\uFEFF${yaml}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\uFEFF${yaml}`, 'utf16le').swap16()],
  ['a merge key', Buffer.from(yaml.replace('whyz/watch: true', '<<: { whyz/watch: true }'))],
])('reads %s', (_, bytes) => {
  expect(parseConfig(decode(bytes))).toEqual(expected);
});

test.each([
  '[lost-write, degraded=Ingress]',
  '" lost-write ,degraded = Ingress,"',
  '|\n        lost-write\n        degraded=Ingress',
])('reads whyz/ignore as %j', (list) => {
  const ignore = [
    { id: 'lost-write', subject: null },
    { id: 'degraded', subject: 'Ingress' },
  ];
  expect(parseConfig(`${yaml}      whyz/ignore: ${list}\n`)[0]?.settings.ignore).toEqual(ignore);
});

test('names UTF-16 with no byte order mark', () => {
  expect(() => decode(Buffer.from(yaml, 'utf16le'))).toThrow('UTF-16 with no byte order mark');
});

test.each([
  ['100', 'lots', /^line 7: whyz\/queue-limit is "lots"; expected whole/],
  ['100', '[1]', /^line 7: whyz\/queue-limit is a list/],
  ['whyz/watch', 'watch', /^line 6: watch is "true", but/],
  ['whyz/watch', 'whyz/wach', /^line 6: whyz\/wach is "true", but there is no such/],
  ['db', 'null', /^line 2: namespace is "null"/],
  ['deploy', 'Job', /^line 3: kind is "Job"/],
  ['kind', 'knid', /^line 3: knid is "deploy", but/],
  ['    name: operator\n', '', /^line 2: name is missing/],
  ['kind: deploy', 'name: twice', /^line 4: .*unique, at "name: operator"/],
])('names the mistake when %j becomes %j', (from, to, message) => {
  expect(() => parseConfig(yaml.replace(from, to))).toThrow(message);
});

test('names a file that is not there', async () => {
  await expect(readConfig('absent.yaml')).rejects.toThrow('Cannot read --config absent.yaml: no such file.');
});

test.each([
  [{}, [100]],
  [{ 'whyz/queue-limit': '5' }, [5]],
  [{ 'whyz/watch': 'false' }, []],
])('the file picks a plain workload, unless annotations such as %j win', async (annotations, limits) => {
  const bench = new Bench();
  bench.cluster.put('deployments', operatorDeployment([], named('operator', { annotations })));
  bench.cluster.put('deployments', operatorDeployment([], named('other')));
  await bench.start({ config: parseConfig(yaml) });
  expect(bench.seen.of('workload').map(({ workload }) => workload.settings.queueLimits?.[0]?.limit)).toEqual(
    limits,
  );
});
