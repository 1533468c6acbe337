import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import GithubSlugger from 'github-slugger';
import { expect, it } from 'vitest';
import { filesIn, root } from '../scripts/project.js';

const read = (path) => readFileSync(join(root, path), 'utf8');
const exists = (path) => existsSync(join(root, path));
const under = (folder) => filesIn(join(root, folder)).map((name) => join(folder, name));

const FENCE = /^ *```[\s\S]*?^ *```/gm;
const CODE = /`[^`\n]*`/g;
const HEADING = /^#+ (.+)$/gm;
const LINK = /\]\(([^)\s]+)/g;

function anchorsOf(page) {
  const slugger = new GithubSlugger();
  return [...read(page).replace(FENCE, '').matchAll(HEADING)].map(([, text]) => slugger.slug(text));
}

function brokenLinks(page, markdown = read(page)) {
  return [...markdown.replace(FENCE, '').replace(CODE, '').matchAll(LINK)]
    .map(([, href]) => href)
    .filter((href) => {
      if (URL.canParse(href)) return false;
      const [path, anchor] = href.split('#');
      const target = path ? join(dirname(page), path) : page;
      return !exists(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
    });
}

const missingPages = (text) => (text.match(/\bdocs\/[\w/-]+\.md\b/g) ?? []).filter((path) => !exists(path));

it('has no broken link or anchor in the README or the manual', () => {
  const pages = ['README.md', ...under('docs').filter((path) => path.endsWith('.md'))];
  expect(pages.flatMap((page) => brokenLinks(page).map((href) => `${page}: ${href}`))).toEqual([]);
});

// Migrations are left out, since a released one is never edited.
it('names only pages that exist in the code', () => {
  const files = ['src', 'deploy', 'clients', 'test']
    .flatMap(under)
    .filter((path) => !path.includes('node_modules'));
  expect(files.flatMap((file) => missingPages(read(file)).map((page) => `${file}: ${page}`))).toEqual([]);
});

it('tells a broken reference from a good one', () => {
  const good = '[a](docs/glossary.md#glossary) [b](#limits) [c](https://example.com/#x) `[d](code.md)`';
  const bad = '[e](gone.md) ![f](gone.png) [g](#gone) [h](docs/glossary.md#gone)';
  expect(brokenLinks('README.md', `${good} ${bad}`)).toEqual([
    'gone.md',
    'gone.png',
    '#gone',
    'docs/glossary.md#gone',
  ]);
  const gone = join('docs', 'gone.md');
  expect(missingPages(`See docs/glossary.md and ${gone}.`)).toEqual([gone]);
});
