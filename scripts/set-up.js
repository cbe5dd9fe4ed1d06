// Makes a clone ready to run: installs the locked dependencies if one is missing, then builds.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const { dependencies, devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const isInstalled = (name) => existsSync(`node_modules/${name}`);

if (!Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled)) {
  execSync('npm ci --include=dev --ignore-scripts', { stdio: 'inherit' });
}
await import('./build.js');
