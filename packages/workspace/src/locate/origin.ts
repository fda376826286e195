import { textAt } from '@ws-shared/manifests';
import type { Deployed } from '@ws-shared/routing/snapshot';
import type { Traced } from './traced.js';

/** A resource on its way through the kustomizations of an overlay. */
export interface Origin extends Traced {
  /** Patches may still name it by these. */
  formerIds: readonly Id[];
  /** Our chart derived its hosts from suffixes. */
  generated?: boolean;
  domains?: Deployed['domains'];
  /** Present if our chart made it: the TLS Secrets that its entry expects from `certs`. */
  selfSignedSecrets?: string[];
  /** It stands in for output that cannot be read, and so has its final name from the start. */
  standIn?: boolean;
}

export interface Id {
  name: string | undefined;
  namespace: string | undefined;
}

export function idOf(resource: unknown): Id {
  return {
    name: textAt(resource, 'metadata', 'name'),
    namespace: textAt(resource, 'metadata', 'namespace'),
  };
}

export function edited(origin: Origin, result: Traced): Origin {
  const [before, after] = [idOf(origin.value), idOf(result.value)];
  const renamed = before.name !== after.name || before.namespace !== after.namespace;
  return {
    ...origin,
    value: result.value,
    locate: result.locate,
    formerIds: renamed ? [...origin.formerIds, before] : origin.formerIds,
  };
}
