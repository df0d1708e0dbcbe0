import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { filesUnder, inProject } from './project';

const pages = ['README.md', ...filesUnder('docs').filter((file) => file.endsWith('.md'))];
const proseOf = (page: string) => readFileSync(inProject(page), 'utf8').replace(/^ *```[^]*?^ *```/gm, '');

/** As GitHub names them. */
const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.+)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );

const linksOf = (page: string) =>
  [...proseOf(page).matchAll(/\]\((?![a-z]+:)([^)#\s]*)(?:#([^)\s]+))?\)/g)].map(([, path, anchor]) => ({
    file: path ? join(dirname(page), path) : page,
    anchor,
  }));

it.each(pages)('each relative link in %s leads to a file and heading that exist', (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) => !existsSync(inProject(file)) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

it('the README leads to every page', () => {
  const linked = linksOf('README.md').map(({ file }) => file);
  expect(pages.slice(1).filter((page) => !linked.includes(page))).toEqual([]);
});

it('the manual has at most 12,500 words, apart from the page of causes', () => {
  // As `wc -w` counts them, so code blocks and the pipes of tables are words too.
  const words = pages
    .filter((page) => page !== join('docs', 'causes.md'))
    .flatMap((page) => readFileSync(inProject(page), 'utf8').match(/\S+/g) ?? []);
  expect(words.length).toBeLessThanOrEqual(12_500);
});
