import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseLogLine } from './log/line';
import { createLineRedactor, redact, redactArgs } from './redact';

// Built from parts, so that no scanner takes this file for a leak.
const JWT = ['eyJhbGciOiJub25lIn0', 'eyJzdWIiOiJ0ZXN0In0', 'c2lnbmVk'].join('.');
const KEY_LINE = 'Qk9HVVM3'.repeat(8);
const BEGIN = ['-----BEGIN RSA', 'PRIVATE KEY-----'].join(' ');
const END = BEGIN.replace('BEGIN', 'END');

/** «Marked» text must go, and the rest must stay. */
const SECRETS = [
  'Authorization: Bearer «opaque»',
  'authorization="«Basic dXNlcjpwYXNz»" path=/',
  'sent map[Authorization:[Bearer «abc123def»]] upstream',
  'retrying with Basic «dXNlcjpwYXNz»',
  `review of «${JWT}» failed`,
  'run --db-password=«hunter2» --v=2',
  'run --token «abcdef» --v=2',
  'AWS_SECRET_ACCESS_KEY=«wJal/rXUt+nFEMI» REGION=eu',
  'STRIPE_KEY=«abc»',
  'level=info password="«two \\"odd\\" words»" user=ann',
  "password='«two words»' user=ann",
  'password=«a&b,c» user=ann',
  'password="«cut short»',
  'Server=db;Pwd=«hunter2»;Database=app',
  '{"clientSecret": "«abc»", "user": "ann"}',
  '{"token":["«abc»"]}',
  '{"body":"{\\"api_key\\":\\"«abc»\\",\\"n\\":1}"}',
  '{"msg":"using token=«abc»\\nnext"}',
  String.raw`{"msg":"token=\"«cut\\»","n":1}`,
  '{"name":"DB_PASSWORD","value":"«abc»"}',
  'config {User:ann Password:«hunter2»}',
  '  password: «hunter»',
  '      DB_PASSWORD:   «two words»',
  'logging in with password: «hunter2» as ann',
  '12:00:01 settings:   QUEUE_PASSWORD: «two words»',
  'cannot log in (user: ann, password: «letmein»): rejected by the server',
  'login password: «4815162342»',
  'login password: «fish&chips(x)» retry=1',
  'cfg {Password:«1234»}',
  '{"password"=>"«abc»", "user"=>"ann"}',
  '[password] => «abc»',
  '<db:password type="plain">«two <words»</db:password>',
  '<token><![CDATA[«abc»]]></token>',
  String.raw`{"msg":"\u003cpassword\u003e«abc»\u003c/password\u003e"}`,
  '<property name="password" value="«abc»"/>',
  'running mysqldump -u root -p«abc» -h db',
  "sshpass -p '«two words»' ssh db",
  'redis-cli -h cache -a «abc» ping',
  'signing in with password «letmein» as ann',
  'the password is «Tr0ub4dor»',
  'GET https://example.com/a?access_token=«abc»&page=2',
  '{"url":"https://example.com/a?x=1\\u0026sig=«abc»\\u0026y=2"}',
  'dial postgres://ann:«p@ss/w0rd»@db:5432/app failed',
  'redis://:«hunter2»@cache:6379',
  'clone https://«0123456789abcdef01234567»@git.example.com/a.git',
  'open ann:«hunter2»@tcp(db:3306)/app',
  `key «AKIA${'X'.repeat(16)}» rejected`,
  `using «ghp_${'a'.repeat(36)}».`,
  `{"pem":"${BEGIN}«\\n${KEY_LINE}\\nQQ==\\n»${END}"}`,
  `${BEGIN}\n«${KEY_LINE}»\n«QQ==»\n${END}`,
];

const DIAGNOSTICS = [
  'secret "db-creds" not found',
  'secrets is forbidden: User "system:serviceaccount:db:operator" cannot list resource "secrets"',
  'failed to get secret: "db-creds" not found',
  'secret "api-token": not found',
  '--token-file=/var/run/token --tls-private-key=/etc/tls/tls.key --tls-secret=webhook-cert',
  'flag --token is required',
  'password: authentication failed',
  'pq: password authentication failed for user "ann"',
  "Access denied for user 'ann'@'10.0.0.1' (using password: YES)",
  'cannot read the password: open /etc/db/password: no such file or directory',
  'could not renew the token: vault is sealed',
  'cannot verify token: EOF',
  'cannot read secret: db-creds',
  'the password is empty, and logging in with password authentication is off',
  'usage: login <user> <password> [host]',
  'mysql -p -P3306 -h db && mkdir -p /data && mysql -p$PASSWORD',
  'failed to get token: connection refused',
  'failed to refresh token: oauth2: cannot fetch token: 401 Unauthorized',
  'open /var/run/secrets/kubernetes.io/serviceaccount/token: permission denied',
  'secretName=tls key="ns/name" secret="db/creds"',
  '{"secret":{"name":"tls"},"automountServiceAccountToken":true,"token":null,"password":""}',
  '{"msg":"missing token=","level":"error"}',
  "DB_PASSWORD:  <set to the key 'pw' in secret 'db'>  Optional: false",
  '--password=$(DB_PASSWORD) PWD=/workspace TOPOLOGY_KEY=zone',
  'invalid bearer token, Basic authentication is off; Bearer realm="registry"',
  `pulling docker://operator:v1@sha256:${'ab12'.repeat(16)}`,
  'Get "https://10.0.0.1:443/apis/a@b": dial tcp vault-token:8200: i/o timeout',
  'monkey=banana bypass=yes',
  `expected a ${BEGIN} line`,
];

describe('redact', () => {
  it.each(SECRETS)('hides the secret in %s', (marked) => {
    const expected = marked.replace(/«[^»]*»/g, '[redacted]');
    expect(redact(marked.replace(/[«»]/g, ''))).toBe(expected);
    expect(redact(expected)).toBe(expected);
  });

  it.each(DIAGNOSTICS)('leaves %s alone', (text) => {
    expect(redact(text)).toBe(text);
  });

  it('quotes what replaces a JSON number', () => {
    expect(redact('{"password":1234,"n":1}')).toBe('{"password":"[redacted]","n":1}');
  });

  const secret = fc.string({ unit: 'grapheme-ascii' }).map((text) => `Zq9${text}Zq9`);

  it('hides any password at any depth of JSON, and keeps the JSON whole', () => {
    fc.assert(
      fc.property(secret, fc.integer({ min: 0, max: 3 }), (password, depth) => {
        const nest = (value: string) => {
          let text = JSON.stringify({ password: value, user: 'ann' });
          for (let level = 0; level < depth; level++) text = JSON.stringify({ body: text });
          return text;
        };
        expect(redact(nest(password))).toBe(nest('[redacted]'));
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it('keeps the other fields of a logfmt line', () => {
    fc.assert(
      fc.property(secret, (token) => {
        const { fields } = parseLogLine(redact(`level=info token=${JSON.stringify(token)} user=ann`), null);
        expect(fields).toEqual({ token: '[redacted]', user: 'ann' });
      }),
      { seed: 1 },
    );
  });

  it('hides any value under any label, whatever separates and surrounds them', () => {
    const label = fc.constantFrom(
      'password',
      'Password',
      'DB_PASSWORD',
      'db.passwd',
      'clientSecret',
      'api_key',
      'accessToken',
    );
    const form = fc.constantFrom(
      ...[
        'L=V',
        'L = V',
        'L: V',
        'L:   V',
        'L : V',
        'L => V',
        'L := V',
        'L="V"',
        "L: 'V'",
        '"L":"V"',
        '"L"=>"V"',
        "'L': 'V'",
      ],
      ...[
        '{L:V}',
        'map[L:V a:b]',
        '(L: V)',
        '<L>V</L>',
        '--L V',
        '--L=V',
        'L: V, user: ann',
        'L: V: login refused',
      ],
    );
    const prefix = fc.constantFrom(
      '',
      '  ',
      '2026/03/14 03:00:00   ',
      'I0314 03:00:00.000000 1 a.go:1] cfg ',
      'connecting with user: ann, ',
    );
    const of = (characters: string) => fc.string({ unit: fc.constantFrom(...characters), maxLength: 12 });
    // Each end is marked, so that a part which is left shows too.
    const value = fc.oneof(
      of('abcxyz').map((middle) => ['qzq', middle, 'jqj']),
      of('0123456789').map((middle) => ['7707', middle, '9909']),
      fc
        .tuple(of('&!#%*<[{/'), of('aB3&!#$%*()[]{}<>/+@^~|.-_é'))
        .map(([first, middle]) => [`${first.slice(0, 1)}QzQ`, middle, 'JqJ']),
    );
    fc.assert(
      fc.property(prefix, form, label, value, fc.boolean(), (before, pattern, name, parts, isJson) => {
        const text = before + pattern.replace(/[LV]/g, (mark) => (mark === 'L' ? name : parts.join('')));
        const hidden = redact(isJson ? JSON.stringify({ msg: text }) : text);
        expect(isJson ? JSON.parse(hidden).msg : hidden).not.toMatch(/qzq|jqj|7707|9909/i);
      }),
      { seed: 1, numRuns: 20_000 },
    );
  });

  const tangle = fc
    .array(
      fc.constantFrom(
        ...[
          'token',
          'password',
          '--secret',
          'Authorization',
          'Bearer ',
          'abc123',
          '://',
          JWT,
          BEGIN,
          END,
          KEY_LINE,
        ],
        ...'=: "\'\\\n&,@{}[]',
      ),
      { maxLength: 12 },
    )
    .map((parts) => parts.join(''));

  it('is idempotent', () => {
    fc.assert(
      fc.property(tangle, (text) => {
        expect(redact(redact(text))).toBe(redact(text));
      }),
      { seed: 1, numRuns: 5000 },
    );
  });

  it('keeps a JSON line parseable, whatever its message', () => {
    fc.assert(
      fc.property(tangle, (msg) => {
        expect(JSON.parse(redact(JSON.stringify({ msg, level: 'info' })))).toMatchObject({ level: 'info' });
      }),
      { seed: 1, numRuns: 5000 },
    );
  });
});

describe('redactArgs', () => {
  it.each([
    ['--token|abc|--v|2', '--token|[redacted]|--v|2'],
    ['--password=two words', '--password=[redacted]'],
    ['env|API_KEY=abc', 'env|API_KEY=[redacted]'],
    ['sh|-c|TOKEN=abc exec manager', 'sh|-c|TOKEN=[redacted] exec manager'],
    ['mysql|-uroot|-pabc|-h|db', 'mysql|-uroot|-p[redacted]|-h|db'],
    ['redis-cli|-a|abc', 'redis-cli|-a|[redacted]'],
    ['--db|mysql://ann:pw@db', '--db|mysql://ann:[redacted]@db'],
  ])('hides the secret in %s', (args, expected) => {
    expect(redactArgs(args.split('|'))).toEqual(expected.split('|'));
  });

  it.each([
    '--token-file|/a/b',
    'server|-p|8080|-port=1',
    '--use-token|--v=2',
    '--token|$(TOKEN)',
    '--use-service-account-credentials=true',
  ])('leaves %s alone', (args) => {
    expect(redactArgs(args.split('|'))).toEqual(args.split('|'));
  });
});

describe('createLineRedactor', () => {
  const run = (lines: string[]) => lines.map(createLineRedactor());

  it.each(['', '    ', '2025/03/04 10:00:00 '])('hides a key whose lines open with "%s"', (prefix) => {
    const lines = (body: string[]) => [BEGIN, ...body, END, 'done'].map((line) => prefix + line);
    expect(run(lines([KEY_LINE, KEY_LINE, 'QQ==']))).toEqual(
      lines(['[redacted]', '[redacted]', '[redacted]']),
    );
  });

  it('keeps a line that interrupts a key', () => {
    expect(run([BEGIN, KEY_LINE, 'lease lost', KEY_LINE])).toEqual([
      BEGIN,
      '[redacted]',
      'lease lost',
      '[redacted]',
    ]);
  });

  it('gives up on a key that never comes', () => {
    const lines = [BEGIN, ...Array<string>(5).fill('still going'), 'done'];
    expect(run(lines)).toEqual(lines);
  });

  it("hides a manifest's secret variables only", () => {
    expect(run(['- name: DB_PASSWORD', '  value: abc', '- name: REGION', '  value: eu'])).toEqual([
      '- name: DB_PASSWORD',
      '  value: "[redacted]"',
      '- name: REGION',
      '  value: eu',
    ]);
  });
});

it.each([
  '&Container{Env:[]EnvVar{EnvVar{Name:DB_PASSWORD,Value:hunter2xx,ValueFrom:nil,},},}',
  'curl -u admin:hunter2xx https://example.com',
  'redis-server --requirepass hunter2xx',
])('hides the password in %s', (text) => {
  expect(redact(text)).toBe(text.replace('hunter2xx', '[redacted]'));
});
