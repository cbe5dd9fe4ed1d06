// Enforces the import order of docs/architecture.md.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';

/** A folder imports only from itself and from the lines above it. */
const LAYERS = [
  ['core'],
  ['target'],
  ['expr', 'elf', 'msgpack', 'demangle', 'array', 'graph', 'wasm'],
  ['isa', 'llvm-ir'],
  ['codec', 'sync', 'semantics'],
  ['syntax', 'object'],
  ['program'],
  ['asm', 'link', 'disasm', 'inspect', 'check', 'emulate', 'compile'],
  ['api', 'llvm-tools'],
  ['index'],
  ['language'],
  ['threads', 'lsp'],
  ['cli', 'python', 'web'],
];
const PROGRAMS = LAYERS.findIndex((line) => line.includes('threads'));

const folderOf = (file) => file.split(sep)[0].replace(/\.[jt]s$/, '');
const layerOf = (folder) => LAYERS.findIndex((line) => line.includes(folder));

function* violations(file) {
  const folder = folderOf(file);
  const layer = layerOf(folder);
  if (layer < 0) return yield `${folder} has no place in the import order`;
  const source = readFileSync(join('src', file), 'utf8');
  for (const [, specifier] of source.matchAll(/\b(?:from|import)[ (]'([^']+)'/g)) {
    if (specifier.startsWith('node:') && layer < PROGRAMS) yield `only programs may import ${specifier}`;
    if (!specifier.startsWith('.')) continue;
    const imported = folderOf(relative('src', join('src', dirname(file), specifier)));
    if (imported !== folder && layerOf(imported) >= layer) yield `${folder} may not import from ${imported}`;
  }
  if (layer < PROGRAMS && /\b(Buffer|process)\.[a-z]/.test(source)) yield "only programs may use Node's globals";
}

for (const file of readdirSync('src', { recursive: true }).filter((name) => name.endsWith('.ts'))) {
  for (const violation of violations(file)) {
    console.error(`src/${file}: ${violation}`);
    process.exitCode = 1;
  }
}
