// Names that suggest that nobody applies a deployer. Each guess is listed, and `validate.roots` overrules it.
import { posix } from 'node:path';
import { CONFIG_FILE } from '@ws-shared/layout';
import type { SetAside } from './deployment.js';

const HIDDEN = /^(?:.*?\/)??\.[^/]+/;
const RETIRED_FOLDER =
  /^(?:.*?\/)??_?(?:archived?|attic|deprecated|disabled|obsolete|retired|unused)(?=\/)/i;
const SAMPLE_FOLDER = /^(?:.*?\/)??_?(?:example|sample|skeleton|template)s?(?=\/)/i;
/** Only the last word of the name counts, since `example-shop.yaml` is as likely to be real. */
const SAMPLE_FILE = /(?:^|[-_./])(?:example|sample|skeleton|template|tmpl|tpl)\.(?:ya?ml|json)$/i;
const BASE_FOLDER = /^(?:.*\/)?bases?(?=\/|$)/;

/** `because` is a clause about the path. */
export function notApplied(path: string, because: string): SetAside {
  const remedy = `if it is applied by hand, list it under validate.roots in ${CONFIG_FILE}`;
  return { path, reason: `${because}, so its deployers are taken not to be applied; ${remedy}` };
}

/** A guess about a folder stands for all that is in it. */
function byName(path: string, pattern: RegExp, because: string): SetAside | undefined {
  const named = pattern.exec(path)?.[0];
  return named === undefined ? undefined : notApplied(named, because);
}

export function hiddenByName(path: string): SetAside | undefined {
  return byName(path, HIDDEN, 'it is hidden');
}

export function unusedByName(path: string): SetAside | undefined {
  const sample = 'its name says that it is a sample';
  return (
    byName(path, RETIRED_FOLDER, 'its name says that it is retired') ??
    byName(path, SAMPLE_FOLDER, sample) ??
    (SAMPLE_FILE.test(path) ? notApplied(path, sample) : undefined)
  );
}

/** A base is no cluster of its own where the overlays beside it are roots. */
export function unusedBase(path: string, roots: readonly { path: string }[]): SetAside | undefined {
  const base = BASE_FOLDER.exec(path)?.[0];
  if (base === undefined) return undefined;
  const overlays = posix.join(base, '../overlays/');
  return roots.some((root) => root.path.startsWith(overlays))
    ? notApplied(path, `it is a base that nothing in ${overlays} lists`)
    : undefined;
}
