// npm's `prepare` step: builds dist/ when npm is about to pack or link this folder.
// It is JavaScript because it must run before any development tool is installed.
import { spawnSync } from 'node:child_process';
import { copyFileSync, lstatSync, mkdirSync, realpathSync, rmSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import process from 'node:process';

const { env } = process;
const root = realpathSync(join(import.meta.dirname, '..'));
const isGlobal = env.npm_config_global === 'true' || env.npm_config_location === 'global';

/** @param {string} path @returns {boolean} */
function isRoot(path) {
  try {
    return realpathSync(path) === root;
  } catch {
    return false;
  }
}

/** Runs npm on one folder, free of the outer command's mode. @param {string[]} args @param {string} cwd */
function npm(args, cwd) {
  const outerMode =
    /^npm_config_(global|location|include|omit|dry_run|json|package_lock|package_lock_only|workspaces?)$/i;
  const { status } = spawnSync(process.execPath, [env.npm_execpath, ...args], {
    cwd,
    env: Object.fromEntries(Object.entries(env).filter(([name]) => !outerMode.test(name))),
    // Scripts read the tarball's name from the standard output of `npm pack`.
    stdio: ['ignore', 2, 2],
  });
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * For `npm install -g GIT_URL`, npm runs a second install in a temporary clone, and that one is global
 * too. It swaps the package's folder for a link to the clone, which is then deleted. This swaps it back.
 */
function restoreGlobalFolder() {
  const lib = process.platform === 'win32' ? '' : 'lib';
  const folder = join(env.npm_config_global_prefix, lib, 'node_modules', env.npm_package_name);
  if (!isRoot(folder) || !lstatSync(folder).isSymbolicLink()) return;
  unlinkSync(folder);
  mkdirSync(folder);
  const manifests = ['package.json', 'package-lock.json'];
  for (const file of manifests) copyFileSync(join(root, file), join(folder, file));
  npm(['ci', '--omit=dev', '--ignore-scripts', '--no-audit'], folder);
  for (const file of manifests) rmSync(join(folder, file));
}

const installsHere =
  /^(ci|install)/.test(env.npm_command ?? '') && isRoot(env.npm_config_local_prefix ?? root);
const isTemporaryClone = Boolean(env._PACOTE_NO_PREPARE_);

// Installing dependencies builds nothing. For a git URL, npm runs this step again when it packs the clone.
if (!installsHere || (isGlobal && !isTemporaryClone)) npm(['run', '--silent', 'prestart'], root);
else if (isGlobal) restoreGlobalFolder();
