import { join } from 'node:path';
import { SUBMODULE_PATH } from '@ws-shared/layout';
import { commitAll, createRepo, git } from '@ws-shared/testkit';
import { checkPin } from '../../src/checks/index.js';

/** A shared repository with four versions, and a consumer on a branch off `main`, pinned to the third. */
export function pinnedConsumer() {
  const shared = createRepo();
  const [v1, v2, v3, v4] = ['1', '2', '3', '4'].map((version) =>
    commitAll(shared, `Release ${version}`, { version }),
  );
  const root = createRepo();
  const submodule = join(root, SUBMODULE_PATH);
  git(root, 'submodule', 'add', '--quiet', shared, SUBMODULE_PATH);
  const move = (commit: string, message = 'Edit something else') => {
    git(submodule, 'checkout', '--quiet', commit);
    return commitAll(root, message);
  };
  const pin = (commit: string) => move(commit, `Pin\n\nWorkspace-Shared-Pin: ${commit}`);
  pin(v3);
  git(root, 'switch', '--quiet', '--create', 'topic');
  const check = (options = {}) => checkPin(root, { base: 'main', ...options });
  const rules = async (options = {}) => (await check(options)).findings.map(({ rule }) => rule);
  return { shared, root, submodule, v1, v2, v3, v4, move, pin, check, rules };
}
