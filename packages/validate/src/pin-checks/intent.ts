import { PIN_TRAILER, SUBMODULE_PATH } from '@ws-shared/layout';
import { ask } from '@ws-shared/workspace';

/**
 * Whether a commit since `base` names `pin` in its trailer and still stands. An older one, made
 * before the base's pin was merged in, says nothing about dropping that pin.
 */
export async function wasPinnedOnPurpose(
  root: string,
  base: string,
  pin: string,
): Promise<boolean> {
  const lastMove = (range: string): Promise<string | undefined> =>
    ask(root, 'rev-list', '-1', range, '--', SUBMODULE_PATH);
  // A squash merge indents the trailer, and a message may have CRLF line ends.
  const trailer = `--grep=^[[:space:]]*${PIN_TRAILER}: ${pin}[[:space:]]*$`;
  const marked = await ask(root, 'rev-list', '--extended-regexp', trailer, `${base}..HEAD`, '--');
  const baseMove = (await lastMove(base)) || base;
  for (const commit of marked ? marked.split('\n') : []) {
    const sawBasePin = await ask(root, 'merge-base', '--is-ancestor', baseMove, commit);
    if (sawBasePin !== undefined && (await lastMove(`${commit}..HEAD`)) === '') return true;
  }
  return false;
}
