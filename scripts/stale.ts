import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export interface Build {
  /** Completes "Building …". */
  title: string;
  /** The folder of its sources. */
  sources: string;
  /** Those of them that count. By default, all. */
  files?: string[];
  /** Whatever else the result depends on. */
  recipe?: string;
  /** The file that remembers what was built. */
  stamp: string;
  make(): Promise<unknown>;
}

function digestOf({ sources, files, recipe = '' }: Build): string {
  const hash = createHash('sha256').update(recipe);
  for (const file of files ?? readdirSync(sources, { recursive: true, encoding: 'utf8' }).sort()) {
    const path = join(sources, file);
    if (statSync(path).isFile()) hash.update(`\0${file}\0`).update(readFileSync(path));
  }
  return hash.digest('hex');
}

export async function buildIfStale(build: Build): Promise<void> {
  const { title, stamp } = build;
  // Taken at the start, so that an edit made during the build counts as newer.
  const digest = digestOf(build);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;

  console.error(`Building ${title}…`);
  rmSync(stamp, { force: true });
  mkdirSync(dirname(stamp), { recursive: true });
  await build.make();
  writeFileSync(stamp, digest);
}
