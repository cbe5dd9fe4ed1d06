// The licence notices of everything in a bundle, found from the bundler's own list of its inputs.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying)\b/i;
/** The Apache licence asks for these to be passed on too. */
const NOTICE_FILE = /^(notice|thirdpartynotices)\b/i;
/** `licences/PACKAGE/WORK.txt` is the licence of a work inside that package, where the package does not ship it. */
const SUPPLEMENTS = 'licences';

const read = (path) => readFileSync(path, 'utf8').trim();

const filesIn = (folder, pattern) =>
  (existsSync(folder) ? readdirSync(folder).sort() : [])
    .filter((name) => pattern.test(name))
    .map((name) => join(folder, name))
    .filter((path) => read(path) !== '');

function packageNotices(root, folder) {
  const { name, version, license = 'see below' } = JSON.parse(read(join(folder, 'package.json')));
  const own = filesIn(folder, LICENCE_FILE);
  const supplements = filesIn(join(root, SUPPLEMENTS, name), /\.txt$/);
  // A package under "MIT AND Zlib" needs two texts.
  if (own.length + supplements.length < String(license).split(' AND ').length) {
    throw new Error(`${name} is bundled without the text of each of its licences: add it to ${SUPPLEMENTS}/${name}/`);
  }
  return [
    [`${name} ${version}: ${license}`, ...[...own, ...filesIn(folder, NOTICE_FILE)].map(read)].join('\n\n'),
    ...supplements.map((path) => `${basename(path, '.txt')}, in ${name}\n\n${read(path)}`),
  ];
}

/** The text of `licences.txt` for what esbuild's `metafiles` list. It throws if a package has no licence text. */
export function notices(metafiles, root = '.') {
  const inputs = metafiles.flatMap((metafile) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((path) => PACKAGE_FOLDER.exec(path) ?? []));
  const packages = [...folders].sort().flatMap((folder) => packageNotices(root, join(root, folder)));
  return `${[`wavesmith\n\n${read(join(root, 'LICENSE'))}`, ...packages].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
