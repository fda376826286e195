// The one reader of Argo CD's sync options, which are written as `Name=value`.
import { listAt, textAt, type Resource } from '@ws-shared/manifests';

export const SYNC_OPTIONS_ANNOTATION = 'argocd.argoproj.io/sync-options';

/** The options of an Application. A unit has those of its own as `deployer.syncOptions`. */
export function applicationSyncOptions(application: Resource): string[] {
  return listAt(application, 'spec', 'syncPolicy', 'syncOptions').flatMap(
    (option) => textAt(option) ?? [],
  );
}

/** The options that an object states for itself, in its annotation. */
export function objectSyncOptions(resource: Resource): string[] {
  const options = textAt(resource, 'metadata', 'annotations', SYNC_OPTIONS_ANNOTATION) ?? '';
  return options.split(',').flatMap((option) => option.trim() || []);
}
