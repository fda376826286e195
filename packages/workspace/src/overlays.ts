import { environmentOf } from './config/environments.js';
import type { Repository } from './repository.js';
import type { Unit } from './unit.js';

/** A kustomization's folder as a unit that nothing deploys. */
export function overlayUnit({ config }: Repository, path: string): Unit {
  const cluster = environmentOf(config, path)?.name ?? null;
  return {
    id: path,
    path,
    source: { kind: 'kustomize', path },
    destination: { cluster },
    isDeployed: false,
  };
}
