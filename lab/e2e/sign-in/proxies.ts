import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { selfSigned } from '../../../server/cluster/testing/certificate';
import { closedPort, temporaryFolder } from '../../../server/cluster/testing/servers';
import { PROJECT_ROOT, toolPath } from '../../cluster/tools';
import { until } from '../../cluster/wait';

/** The proxies run with the very configuration that the manual gives. */
function documented(language: string): string {
  const manual = readFileSync(join(PROJECT_ROOT, 'docs/sign-in.md'), 'utf8');
  const block = new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``).exec(manual)?.[1];
  if (!block) throw new Error(`docs/sign-in.md has no ${language} block.`);
  return block;
}

async function runUntilTestEnds(program: string, args: string[], port: number): Promise<void> {
  const child = spawn(program, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(child, 'close');
  let output = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (output += text));
  onTestFinished(async () => {
    child.kill();
    await closed;
  });
  await until(`${program} to listen`, async () => {
    if (child.exitCode !== null) return true;
    const socket = connect(port, '127.0.0.1');
    await once(socket, 'connect');
    return socket.destroy();
  });
  if (child.exitCode !== null) throw new Error(`${program} ended: ${output}`);
}

/** Ends TLS in front of a whyz whose base path is `/whyz`. Returns whyz's address through it. */
export async function startNginx(whyzUrl: string): Promise<string> {
  const [folder, port] = [temporaryFolder(), await closedPort()];
  const { cert, key } = selfSigned('whyz.test');
  const pem = join(folder, 'tls.pem');
  writeFileSync(pem, `${cert}\n${key}`);
  const buffers = ['client_body', 'proxy', 'fastcgi', 'scgi', 'uwsgi'];
  const config = `
    daemon off; master_process off; user root root; pid ${folder}/pid;
    events {}
    http {
      access_log off;
      ${buffers.map((name) => `${name}_temp_path ${folder};`).join(' ')}
      server {
        listen 127.0.0.1:${port} ssl; ssl_certificate ${pem}; ssl_certificate_key ${pem};
        ${documented('nginx').replace('http://127.0.0.1:7333', new URL(whyzUrl).origin)}
      }
    }`;
  writeFileSync(join(folder, 'nginx.conf'), config);
  await runUntilTestEnds(toolPath('nginx'), ['-e', 'stderr', '-c', join(folder, 'nginx.conf')], port);
  return `https://127.0.0.1:${port}/whyz`;
}

/** Returns whyz's address through it. */
export async function startOauth2Proxy(whyzUrl: string, issuer: string): Promise<string> {
  const [config, port] = [join(temporaryFolder(), 'oauth2-proxy.cfg'), await closedPort()];
  const url = `http://127.0.0.1:${port}`;
  const settings = documented('toml')
    .replace('https://id.example.com', issuer)
    .replace('https://whyz.example.com', url)
    .replace('http://127.0.0.1:7333', whyzUrl)
    .replace('0.0.0.0:4180', `127.0.0.1:${port}`);
  writeFileSync(config, settings);
  const secrets = ['--client-secret=unchecked', `--cookie-secret=${randomBytes(16).toString('hex')}`];
  await runUntilTestEnds(
    toolPath('oauth2-proxy'),
    [`--config=${config}`, '--cookie-secure=false', ...secrets],
    port,
  );
  return url;
}
