import { textAt, type Resource } from '@ws-shared/manifests';
import type { Environment } from '@ws-shared/workspace/config';
import type { Kustomization } from '../../overlays/kustomization.js';
import { giveUp, type Candidate, type Repository } from '../model.js';
import { asIngress } from '../ingress-route.js';

/** The nearest overlay above an Ingress that has an environment. */
export interface EnvironmentOverlay {
  folder: string;
  environment: Environment;
  /** The kustomizations from the one that lists the Ingress up to this overlay. */
  chain: Kustomization[];
  /** The names that the Ingress has on that way, the last in this overlay's build. */
  names: string[];
  /** The Ingress as the overlay builds it. Missing if a patch deletes or renames it. */
  built?: Resource;
  /** The overlay builds nothing else of its kind. */
  isOnlyOne: boolean;
}

/** The names that the kustomizations give an object in turn, and its namespace at the end. */
export function follow(
  { metadata }: Resource,
  chain: readonly Kustomization[],
): { names: string[]; namespace?: string } {
  const names = [metadata?.name ?? ''];
  let namespace = metadata?.namespace;
  for (const { content } of chain) {
    names.push(
      [textAt(content, 'namePrefix'), names.at(-1), textAt(content, 'nameSuffix')].join(''),
    );
    namespace = textAt(content, 'namespace') ?? namespace;
  }
  return { names, namespace };
}

function describeOverlay(
  repository: Repository,
  { written }: Candidate,
  { folder, environment, chain }: Pick<EnvironmentOverlay, 'folder' | 'environment' | 'chain'>,
): EnvironmentOverlay {
  const { names, namespace } = follow(written, chain);
  const output = repository.built(folder);
  const named = output.named(written.kind, names.at(-1) ?? '');
  const built = named.find(
    ({ metadata }) => named.length === 1 || metadata?.namespace === namespace,
  );
  const isOnlyOne = built !== undefined && output.ofKind(written.kind).length === 1;
  return { folder, environment, chain, names, built: built && asIngress(built), isOnlyOne };
}

/** Gives up unless every use of the Ingress goes through exactly one overlay with an environment. */
export function environmentOverlays(
  repository: Repository,
  candidate: Candidate,
): EnvironmentOverlay[] {
  const found = new Map<string, EnvironmentOverlay>();
  const climb = (folder: string, below: Kustomization[]): void => {
    const chain = [...below, repository.kustomization(folder)];
    const environment = repository.environment(folder);
    const parents = repository.readers(folder);
    if (found.has(folder)) {
      giveUp(`${folder} includes it more than once`, 'Give each use a manifest of its own.');
    }
    if (environment) {
      found.set(folder, describeOverlay(repository, candidate, { folder, environment, chain }));
    } else if (parents.length === 0) {
      giveUp(`${folder} is in no environment`, 'Declare one for it, or name one with --env.');
    } else {
      for (const parent of parents) climb(parent, chain);
    }
  };
  for (const owner of candidate.owners) climb(owner, []);
  const overlays = [...found.values()];
  if (overlays.every(({ built }) => built === undefined)) {
    giveUp('no overlay builds it under its own name', 'Give the manifest its final name.');
  }
  return overlays;
}
