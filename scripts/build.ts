// `npm run build [-- --if-stale] [-- --server-only]`: dist/whyz.js and dist/ui/.
import { chmodSync, cpSync, existsSync, rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { reasonOf } from '../server/system/errors';
import { bundleServer, saveBytecode } from './bundle';
import { packagesHolding, packagesImportedBy, writeNotices } from './notices';
import { filesUnder, inProject, runNode } from './project';
import { installedPackages, writeSbom } from './sbom';
import { writeFilesFromRules } from './rules';
import { buildIfStale } from './stale';

interface Part {
  name: string;
  inputs: string[];
  /** A file that a finished build leaves. */
  output: string;
  make: () => Promise<void>;
}

const sharedInputs = [
  'lib',
  'package.json',
  'package-lock.json',
  'tsconfig.json',
  'scripts/build.ts',
  'scripts/bundle.ts',
  'scripts/notices.ts',
  'scripts/sbom.ts',
];
const testOnly = /\.test\.tsx?$|(^|[\\/])(testing|fixtures)[\\/]/;

const server: Part = { name: 'server', inputs: ['server'], output: 'dist/whyz.js', make: buildServer };
const ui: Part = {
  name: 'UI',
  inputs: ['app', 'components', 'public', 'next.config.ts', 'docs/causes.md'],
  output: 'dist/ui/index.html',
  make: buildUi,
};

async function buildServer(): Promise<void> {
  const bundled = packagesHolding(await bundleServer());
  writeNotices('server', bundled);
  writeSbom('server', [...bundled, ...installedPackages()]);
  chmodSync(inProject(server.output), 0o755);
  cpSync(inProject('server/recording/demo.whyz'), inProject('dist/demo.whyz'));
  saveBytecode();
}

async function buildUi(): Promise<void> {
  const env = { NEXT_TELEMETRY_DISABLED: '1', NODE_ENV: 'production' };
  if (!(await runNode(['node_modules/next/dist/bin/next', 'build'], env)))
    throw new Error('next build failed.');
  rmSync(inProject('dist/ui'), { recursive: true, force: true });
  cpSync(inProject('out'), inProject('dist/ui'), { recursive: true });
  const sources = ['app', 'components'].flatMap(filesUnder).filter((file) => !testOnly.test(file));
  const bundled = packagesImportedBy(sources);
  writeNotices('ui', bundled);
  writeSbom('ui', bundled);
}

function buildPart({ name, inputs, output, make }: Part, ifStale: boolean): Promise<void> {
  const stamp = inProject('.cache', `built-${name.toLowerCase()}`);
  if (!ifStale || !existsSync(inProject(output))) rmSync(stamp, { force: true });
  const files = [...sharedInputs, ...inputs].flatMap(filesUnder).filter((file) => !testOnly.test(file));
  // The server's bytecode suits only the Node that built it.
  const recipe = name === server.name ? process.version : '';
  return buildIfStale({ title: `the ${name}`, sources: inProject(), files, stamp, make, recipe });
}

try {
  const { values } = parseArgs({
    options: { 'if-stale': { type: 'boolean' }, 'server-only': { type: 'boolean' } },
  });
  writeFilesFromRules();
  for (const part of values['server-only'] ? [server] : [server, ui])
    await buildPart(part, values['if-stale'] ?? false);
} catch (error) {
  console.error(reasonOf(error));
  process.exitCode = 1;
}
