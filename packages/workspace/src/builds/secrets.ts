// Where the Secret values in a unit's output, or in a complaint about it, may come from.
import type { Resource } from '@ws-shared/manifests';
import { copiesIn, type SecretOrigins } from '@ws-shared/system/secrets';
import type { Inputs } from '../graph/index.js';
import type { Repository } from '../repository.js';
import type { Unit } from '../unit.js';

export function secretOrigins({ disk }: Repository, unit: Unit, inputs: Inputs): SecretOrigins {
  const sources = inputs.files.map(({ path, field }) => ({
    path: disk.absolute(path),
    text: disk.text(path),
    isSecret: /^secretGenerator$/i.test(`${field[0]}`),
  }));
  return { sources, handedOn: unit.secrets };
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
  const origins = copiesValues ? secretOrigins(repo, unit, inputs) : { handedOn: unit.secrets };
  return copiesIn(shown, resources, origins);
}
