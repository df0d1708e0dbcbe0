#!/usr/bin/env node
// The executable. It runs the bundle from the bytecode that the build saved, so as not to compile it at each start.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
const filename = beside('whyz-program.js');

/** Bytecode suits only the Node that made it. Any other compiles the source. */
export const cachePath: string = beside(`whyz-${process.version}-${process.platform}-${process.arch}.cache`);
export const script: Script = new Script(readFileSync(filename, 'utf8'), {
  filename,
  cachedData: existsSync(cachePath) ? readFileSync(cachePath) : undefined,
});

const program = script.runInThisContext() as (require: NodeJS.Require, url: string) => void;
program(createRequire(filename), import.meta.url);
