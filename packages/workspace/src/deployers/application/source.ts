import { posix } from 'node:path';
import { isWithin } from '@ws-shared/layout';
import { field, textAt, type Resource } from '@ws-shared/manifests';
import { Refusal, type FieldPath } from '@ws-shared/problems';
import type { ReaderContext } from '../reader.js';

/** One source of an Application, with the `.argocd-source` files of its folder applied. */
export interface ApplicationSource {
  application: Resource;
  settings: unknown;
  /** Where the Application holds this source. */
  at: FieldPath;
  /** The folder of the source's repository, and the source's own folder. Neither is set for a remote chart. */
  root?: string;
  folder?: string;
  context: ReaderContext;
}

/** The `targetRevision` of a source. YAML reads a tag such as 1.2 as a number. */
export function revisionOf(settings: unknown): string | undefined {
  return field(settings, 'targetRevision')?.toString() || undefined;
}

/** A path as Argo CD resolves it: from `start`, but from the repository's root if it is absolute. */
export function resolvePath(root: string, start: string, written: string, path: FieldPath): string {
  const inside = posix.join(
    written.startsWith('/') ? '.' : posix.relative(`/a/b/c/${root}`, `/a/b/c/${start}`),
    written,
  );
  if (isWithin(inside, '.')) return posix.join(root, inside).replace(/(?<=.)\/$/, '');
  throw new Refusal({
    path,
    message: `${written} leads out of the repository`,
    fix: 'Give a path inside it.',
  });
}

/** Fills in Argo CD's build environment. Any other variable is empty, and `$$` is a dollar sign. */
export function withEnvironment(
  text: string,
  { application, settings }: ApplicationSource,
): string {
  const revision = textAt(settings, 'targetRevision');
  const variables: Record<string, string | undefined> = {
    $: '$',
    ARGOCD_APP_NAME: application.metadata?.name,
    ARGOCD_APP_NAMESPACE: textAt(application, 'spec', 'destination', 'namespace'),
    ARGOCD_APP_PROJECT_NAME: textAt(application, 'spec', 'project'),
    ARGOCD_APP_SOURCE_PATH: textAt(settings, 'path'),
    ARGOCD_APP_SOURCE_REPO_URL: textAt(settings, 'repoURL'),
    ARGOCD_APP_SOURCE_TARGET_REVISION: revision,
    // The commit is not made yet. A fixed stand-in keeps the build the same from one to the next.
    ARGOCD_APP_REVISION: 'f'.repeat(40),
    ARGOCD_APP_REVISION_SHORT: 'f'.repeat(7),
    ARGOCD_APP_REVISION_SHORT_8: 'f'.repeat(8),
  };
  return text.replace(/\$(?:\{([^}]*)\}|([$\d]|\w+))/g, (_, braced?: string, bare?: string) => {
    const name = braced ?? bare ?? '';
    return (Object.hasOwn(variables, name) && variables[name]) || '';
  });
}
