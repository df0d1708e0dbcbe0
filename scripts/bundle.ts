// The server's scripts in dist/, and the bytecode that starts them quickly.
import { build, type BuildOptions } from 'esbuild';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { inProject } from './project';

const common = {
  absWorkingDir: inProject(),
  outdir: 'dist',
  bundle: true,
  // V8 keeps the source in memory. Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  // Node 20 can keep no bytecode for an ES module.
  format: 'cjs',
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': 'whyzUrl' },
  platform: 'node',
  target: 'node20.20',
  // Native code: SQLite, the system's certificate store, and speed-ups that ws uses when they happen to be installed.
  external: ['libsql', 'system-ca', 'bufferutil', 'utf-8-validate'],
  metafile: true,
  logLevel: 'warning',
} satisfies BuildOptions;

/** Returns the files that went in. */
export async function bundleServer(): Promise<string[]> {
  mkdirSync(inProject('dist'), { recursive: true });
  // V8 tells one source from another only by its length, so old bytecode must not outlive its source.
  for (const file of readdirSync(inProject('dist')))
    if (/^whyz-.*\.(js|cache)$/.test(file)) rmSync(inProject('dist', file));
  writeFileSync(inProject('dist/package.json'), '{ "type": "commonjs" }\n');
  const results = await Promise.all([
    build({
      ...common,
      entryPoints: { whyz: 'server/cli/launch.ts', 'whyz-history': 'server/history/worker.ts' },
      banner: { js: '"use strict";const whyzUrl = require("node:url").pathToFileURL(__filename).href;' },
    }),
    build({
      ...common,
      entryPoints: { 'whyz-program': 'server/cli/main.ts' },
      banner: { js: '(function (require, whyzUrl) {' },
      footer: { js: '})' },
    }),
  ]);
  return results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
}

/** V8 compiles a function when it is first called, so the bytecode is saved after a diagnosis of the demo. */
export function saveBytecode(): void {
  const saveAtExit = `
    const { script, cachePath } = require(process.argv[1]);
    process.on('exit', () => fs.writeFileSync(cachePath, script.createCachedData()));`;
  spawnSync(process.execPath, ['-e', saveAtExit, inProject('dist/whyz.js'), 'status', '--demo'], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}
