// Where the Secret values in a unit's output, or in a complaint about it, may come from.
import { field, type Resource } from '@ws-shared/manifests';
import type { SecretOrigins } from '@ws-shared/system/secrets';
import { closedTextsIn, copiesIn } from '@ws-shared/system/secrets/objects';
import type { Inputs } from '../graph/index.js';
import type { Repository } from '../repository.js';
import type { Unit } from '../unit.js';

/** The values that a deployer holds for the unit's chart. */
function givenValues({ source }: Unit): unknown[] {
  if (source.kind !== 'helm') return [];
  const parameters = (source.parameters ?? []).map(({ name, value }) => ({ name, value }));
  return [...source.values.map((layer) => field(layer, 'values')), ...parameters];
}

/** The names of the ConfigMaps that deployers take a chart's values from. */
export function valuesHolders({ units }: { units: readonly Unit[] }): string[] {
  return units
    .flatMap(({ source }) =>
      source.kind === 'helm' ? [...source.values, ...(source.parameters ?? [])] : [],
    )
    .flatMap(({ at }) =>
      at?.object?.resource.kind === 'ConfigMap' ? (at.object.resource.metadata?.name ?? []) : [],
    );
}

function sourceFiles({ disk }: Repository, inputs: Inputs): SecretOrigins['sources'] {
  return inputs.files.map(({ path, field: [key] }) => ({
    path: disk.absolute(path),
    text: disk.text(path),
    isSecret: /^secretGenerator$/i.test(`${key}`),
  }));
}

/** A generator may name a file that git ignores, such as the credentials that a CI step has written. */
function ignoredGeneratorFiles(repo: Repository, { files }: Inputs): string[] {
  return files.flatMap(({ path, field: [key] }) =>
    /^configMapGenerator$/i.test(`${key}`) && repo.isIgnoredByGit(path) ? repo.disk.text(path) : [],
  );
}

/** All that a program's complaint about the unit may not quote. */
export function secretOrigins(repo: Repository, unit: Unit, inputs: Inputs): SecretOrigins {
  const handedOn = [...(unit.secrets ?? []), ...closedTextsIn(givenValues(unit))];
  return { sources: sourceFiles(repo, inputs), handedOn };
}

/** The Secret values of a unit that `shown` repeats, and that must be hidden wherever it is shown. */
export function secretsCopied(
  { repo, unit, inputs }: { repo: Repository; unit: Unit; inputs: Inputs },
  resources: readonly Resource[],
  shown: unknown,
): string[] {
  // Only these copy a value from a Secret that the output may leave out.
  const copiesValues = inputs.kustomizations.some(({ file }) =>
    repo.disk.matches(file, /^(?:replacements|vars):/m),
  );
  const sources = copiesValues ? sourceFiles(repo, inputs) : [];
  // Only the whole output has a ConfigMap's data.
  const ignored = (shown === undefined ? ignoredGeneratorFiles(repo, inputs) : []).flatMap(
    (text) => [text, ...text.split(/\r?\n/).map((line) => line.slice(line.indexOf('=') + 1))],
  );
  const handedOn = [...(unit.secrets ?? []), ...ignored];
  return copiesIn(shown, resources, { sources, handedOn }, givenValues(unit));
}
