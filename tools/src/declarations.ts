import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { compileTypeScript } from '@nx/js/internal';

const LIBRARY = resolve('packages/library');

/**
 * The library's declarations by file name. This is the compiler of the `@nx/js:tsc` executor, called
 * without Nx's project graph, which would take an install from git several seconds longer.
 */
export function libraryDeclarations(): [string, string][] {
  const outputPath = mkdtempSync(join(tmpdir(), 'ws-shared-types-'));
  // It logs its progress to stdout, where scripts read the result of `npm pack`.
  const { info } = console;
  console.info = () => undefined;
  try {
    compileTypeScript({
      projectName: 'ws-shared',
      projectRoot: LIBRARY,
      rootDir: join(LIBRARY, 'src'),
      tsConfig: join(LIBRARY, 'tsconfig.declarations.json'),
      outputPath,
    });
    return readdirSync(outputPath).map((name) => [
      name,
      readFileSync(join(outputPath, name), 'utf8'),
    ]);
  } finally {
    console.info = info;
    rmSync(outputPath, { recursive: true });
  }
}
