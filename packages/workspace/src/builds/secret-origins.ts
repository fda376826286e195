// Where the Secret values in a unit's output, or in a complaint about it, may come from.
import type { SecretOrigins, SourceFile } from '@ws-shared/system/secrets';
import type { Inputs } from '../graph/index.js';
import type { Repository } from '../repository.js';
import type { Unit } from '../unit.js';

export function sourceFiles({ graph }: Repository, { files }: Inputs): SourceFile[] {
  return files.map(({ path, field }) => ({
    path: graph.disk.absolute(path),
    isSecret: /^secretGenerator$/i.test(`${field[0]}`),
  }));
}

export function secretOrigins(repo: Repository, unit: Unit, inputs: Inputs): SecretOrigins {
  const copiesValues = inputs.kustomizations.some(({ file }) =>
    repo.contents.matches(file, /^(?:replacements|vars):/m),
  );
  return {
    sources: copiesValues ? sourceFiles(repo, inputs) : [],
    holdsSecrets: unit.holdsSecrets,
  };
}
