// `npm run build [-- --if-stale] [-- --server-only]`: dist/whyz.js and dist/ui/.
import { build } from 'esbuild';
import { chmodSync, cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { reasonOf } from '../server/system/errors';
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
  'scripts/notices.ts',
  'scripts/sbom.ts',
];
const testOnly = /\.test\.tsx?$|(^|[\\/])(testing|fixtures)[\\/]/;
const demo = 'server/recording/demo.whyz';

const server: Part = { name: 'server', inputs: ['server'], output: 'dist/whyz.js', make: buildServer };
const ui: Part = {
  name: 'UI',
  inputs: ['app', 'components', 'public', 'next.config.ts', 'docs/causes.md'],
  output: 'dist/ui/index.html',
  make: buildUi,
};

async function buildServer(): Promise<void> {
  const { metafile } = await build({
    absWorkingDir: inProject(),
    entryPoints: { whyz: 'server/cli/main.ts', 'whyz-history': 'server/history/worker.ts' },
    outdir: 'dist',
    // Chunks stay beside the entry, because modules find the demo and the UI from their own URL.
    chunkNames: 'whyz-[name]-[hash]',
    bundle: true,
    splitting: true,
    // V8 keeps the source in memory. Names stay, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.20',
    // Bundled CommonJS packages require Node's own modules.
    banner: {
      js: "import { createRequire as whyzCreateRequire } from 'node:module'; const require = whyzCreateRequire(import.meta.url);",
    },
    // Native code: SQLite, the system's certificate store, and speed-ups that ws uses when they happen to be installed.
    external: ['libsql', 'system-ca', 'bufferutil', 'utf-8-validate'],
    metafile: true,
    logLevel: 'warning',
  });
  for (const file of readdirSync(inProject('dist'))) {
    if (file.endsWith('.js') && !(`dist/${file}` in metafile.outputs)) rmSync(inProject('dist', file));
  }
  const bundled = packagesHolding(Object.keys(metafile.inputs));
  writeNotices('server', bundled);
  writeSbom('server', [...bundled, ...installedPackages()]);
  chmodSync(inProject(server.output), 0o755);
  if (existsSync(inProject(demo))) cpSync(inProject(demo), inProject('dist/demo.whyz'));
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
  return buildIfStale({ title: `the ${name}`, sources: inProject(), files, stamp, make });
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
