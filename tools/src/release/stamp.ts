// Gives the package's version to what Changesets does not know of: the charts and the lock file.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';

const LOCK_FILE = 'package-lock.json';

interface LockFile {
  version: string;
  packages: Record<string, { version?: string }>;
}

function stampChart(text: string, version: string): string {
  return text.replace(/^((?:version|appVersion): *['"]?)[^\s'"]+/gm, `$1${version}`);
}

/** Edited directly, because `npm install` would ask the registry and might change more. */
function stampLockFile(text: string, version: string): string {
  const lock = JSON.parse(text) as LockFile;
  lock.version = version;
  for (const [path, entry] of Object.entries(lock.packages)) {
    if (!path.includes('node_modules/')) entry.version = version;
  }
  return `${JSON.stringify(lock, null, 2)}\n`;
}

function packageVersion(): string {
  return (JSON.parse(readFileSync('package.json', 'utf8')) as { version: string }).version;
}

function stampVersion(version: string): void {
  const charts = readdirSync('helm').map((chart) => `helm/${chart}/Chart.yaml`);
  for (const file of [...charts.filter((chart) => existsSync(chart)), LOCK_FILE]) {
    const stamp = file === LOCK_FILE ? stampLockFile : stampChart;
    writeFileSync(file, stamp(readFileSync(file, 'utf8'), version));
  }
}

stampVersion(packageVersion());
