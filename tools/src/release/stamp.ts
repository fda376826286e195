// Gives the package's version to what Changesets does not know of: the charts and the lock file.
import { readFileSync } from 'node:fs';
import { versionChanges } from '@ws-shared/submodule/releasing';
import { writeFiles } from '@ws-shared/system';

const { version } = JSON.parse(readFileSync('package.json', 'utf8')) as { version: string };
writeFiles('.', versionChanges('.', version));
