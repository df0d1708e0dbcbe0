// A CycloneDX list of what ships. `npm sbom` takes the bundled packages for development tools.
import { readFileSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import { inProject } from './project';

interface Locked {
  name?: string;
  version: string;
  license?: string;
  dev?: boolean;
}

const { packages } = JSON.parse(readFileSync(inProject('package-lock.json'), 'utf8')) as {
  packages: Record<string, Locked>;
};

/** The folders of those that npm installs beside whyz, on any platform. */
export function installedPackages(): string[] {
  return Object.keys(packages).filter((folder) => folder !== '' && !packages[folder]?.dev);
}

export function writeSbom(part: string, folders: string[]): void {
  const components = new Map(folders.map(componentOf).map((component) => [component.purl, component]));
  const sbom = {
    bomFormat: 'CycloneDX',
    specVersion: '1.5',
    version: 1,
    metadata: { component: { ...componentOf(''), type: 'application' } },
    components: [...components.keys()].sort().map((purl) => components.get(purl)),
  };
  writeFileSync(inProject('dist/licenses', `${part}.cdx.json`), JSON.stringify(sbom, null, 2) + '\n');
}

function componentOf(folder: string): { purl: string } & Record<string, unknown> {
  // The folder is behind a link when node_modules is one.
  const key = folder && posix.normalize(folder.slice(folder.indexOf('node_modules/')));
  const locked = packages[key];
  if (!locked) throw new Error(`${folder} is not in package-lock.json.`);
  const { name = key.split('node_modules/').at(-1) ?? '', version, license } = locked;
  const purl = `pkg:npm/${name.replace('@', '%40')}@${version}`;
  return { type: 'library', name, version, purl, ...(license && { licenses: [{ expression: license }] }) };
}
