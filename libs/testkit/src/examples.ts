import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from './locations.js';
import { commitAll, copyShared, createRepo } from './repositories.js';

export const EXAMPLES = ['k8s-lab', 'argocd-eda'] as const;

/** A committed copy of an example. The shared files are plain files in it, not a submodule. */
export function exampleRepo(name: (typeof EXAMPLES)[number] | 'shop'): string {
  const repo = createRepo();
  cpSync(join(projectRoot, 'examples', name), repo, { recursive: true });
  copyShared(join(repo, 'libs/workspace-shared'));
  commitAll(repo, `Add ${name}`);
  return repo;
}
