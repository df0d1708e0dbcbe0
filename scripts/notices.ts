// The licences of the packages whose code is bundled into dist/.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { inProject } from './project';

interface Manifest {
  name: string;
  version: string;
  license?: string;
  dependencies?: Record<string, string>;
}

/** The package folders that hold these bundled files. */
export function packagesHolding(files: string[]): string[] {
  return files.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
}

/** The package folders that these sources import, with all that those depend on. */
export function packagesImportedBy(sources: string[]): string[] {
  const folders = new Set<string>();
  const add = (name: string, parent = '.'): void => {
    const folder = [`${parent}/node_modules/${name}`, `./node_modules/${name}`].find((candidate) =>
      existsSync(inProject(candidate, 'package.json')),
    );
    if (!folder || folders.has(folder)) return;
    folders.add(folder);
    for (const dependency of Object.keys(manifestOf(folder).dependencies ?? {})) add(dependency, folder);
  };
  for (const source of sources) {
    const imports = readFileSync(inProject(source), 'utf8').matchAll(
      /(?:from|import) '((?:@[\w-]+\/)?[\w-]+)/g,
    );
    for (const [, name = ''] of imports) add(name);
  }
  return [...folders];
}

export function writeNotices(part: string, folders: string[]): void {
  const notices = [...new Set(folders.map(noticeOf))].sort();
  mkdirSync(inProject('dist/licenses'), { recursive: true });
  writeFileSync(inProject('dist/licenses', `${part}.txt`), notices.join(`\n\n${'-'.repeat(80)}\n\n`) + '\n');
}

function noticeOf(folder: string): string {
  const { name, version, license = 'see below' } = manifestOf(folder);
  const texts = readdirSync(inProject(folder), { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|notice|copying)/i.test(entry.name))
    .map((entry) => readFileSync(inProject(folder, entry.name), 'utf8').trim());
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

function manifestOf(folder: string): Manifest {
  return JSON.parse(readFileSync(inProject(folder, 'package.json'), 'utf8')) as Manifest;
}
