import { environmentNamed, environmentOf, type Environment } from '@ws-shared/workspace/config';
import { isIngress } from '@ws-shared/core/transform';
import { textAt, type Resource } from '@ws-shared/manifests';
import type { Draft } from '../../files/index.js';
import { readKustomization, type Kustomization } from '../../overlays/index.js';
import { giveUp, type Candidate, type Survey } from '../model.js';
import { upgraded } from '../upgrade.js';

/** The nearest overlay above an Ingress that has an environment. */
export interface Home {
  folder: string;
  environment: Environment;
  /** From the kustomization that lists the Ingress up to this overlay. */
  chain: Kustomization[];
  /** The names that the Ingress has on that way, the last in this overlay's build. */
  names: string[];
  /** Missing if a patch deletes or renames it. */
  built?: Resource;
  isOnlyIngress: boolean;
}

export function environmentAt(
  { config, layout, environment }: Omit<Survey, 'built'>,
  folder: string,
): Environment | undefined {
  if (layout.node(folder)?.kind !== 'Kustomization') return undefined;
  const declared = environmentOf(config, folder)?.settings;
  if (declared || environment === undefined || !layout.isRoot(folder)) return declared;
  return environmentNamed(config, environment);
}

function homeAt(
  survey: Survey,
  { ingress }: Candidate,
  { folder, environment, chain }: Pick<Home, 'folder' | 'environment' | 'chain'>,
): Home {
  const names = [ingress.metadata?.name ?? ''];
  let namespace = ingress.metadata?.namespace;
  for (const { content } of chain) {
    names.push(
      [textAt(content, 'namePrefix'), names.at(-1), textAt(content, 'nameSuffix')].join(''),
    );
    namespace = textAt(content, 'namespace') ?? namespace;
  }
  const ingresses = survey.built(folder).filter(isIngress);
  const named = ingresses.filter(({ metadata }) => metadata?.name === names.at(-1));
  const built = named.find(
    ({ metadata }) => named.length === 1 || metadata?.namespace === namespace,
  );
  const isOnlyIngress = built !== undefined && ingresses.length === 1;
  return { folder, environment, chain, names, built: built && upgraded(built), isOnlyIngress };
}

/** Gives up unless every use of the Ingress goes through exactly one such overlay. */
export function homesOf(draft: Draft, survey: Survey, candidate: Candidate): Home[] {
  const homes = new Map<string, Home>();
  const climb = (folder: string, below: Kustomization[]): void => {
    const chain = [...below, readKustomization(draft, folder) ?? giveUp(`${folder} is gone`)];
    const environment = environmentAt(survey, folder);
    const parents = survey.layout.parentsOf(folder);
    if (homes.has(folder)) giveUp(`${folder} includes it more than once`);
    if (environment) {
      homes.set(folder, homeAt(survey, candidate, { folder, environment, chain }));
    } else if (parents.length === 0) {
      giveUp(`${folder} is in no environment; declare one for it, or name one with --env`);
    } else {
      for (const parent of parents) climb(parent, chain);
    }
  };
  for (const owner of candidate.owners) climb(owner, []);
  return [...homes.values()];
}
