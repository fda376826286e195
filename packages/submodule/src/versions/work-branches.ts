import { counted, type Problem } from '@ws-shared/problems';
import { git, lines } from '@ws-shared/system/git';
import { countUnpushed, type Catalog } from './catalog.js';

/** Starts the name of a branch that holds commits made on a detached HEAD. */
export const WORK_BRANCH = 'ws-shared/dev-';

/** Unpushed commits that the checkout has left on our branches, whose names the user never chose. */
export async function parkedWork(catalog: Catalog): Promise<Problem[]> {
  const { dir, name, gitCommand } = catalog.shared;
  const query = ['for-each-ref', '--no-merged=HEAD', '--format=%(refname:lstrip=2)'];
  const problems: Problem[] = [];
  for (const branch of lines(await git(dir, [...query, `refs/heads/${WORK_BRANCH}*`]))) {
    const count = await countUnpushed(catalog, `refs/heads/${branch}`);
    if (count === 0) continue;
    problems.push({
      message: `${name} has ${counted(count, 'unpushed commit')} on ${branch}, which is not checked out`,
      fix: `Go back with "${gitCommand} switch ${branch}", or drop it with "${gitCommand} branch -D ${branch}".`,
    });
  }
  return problems;
}
