import { onceFor } from '../../engine/reads.js';
import { yamlFiles } from '../../graph/discover.js';
import type { Repository } from '../../repository.js';

const MUTATOR = /^kind: *Mutating(?:WebhookConfiguration|AdmissionPolicy|Policy)\b|^ +mutate:/m;
const NAMES_KUSTOMIZATIONS =
  /^[ -]*(?:(?:resources|kinds): *\[.*|- +\S*)\bkustomizations?["']?(?:[,\]]|\s*$)/im;
const MUTATING_CHART = /^ +chart: *\S*kustomiz\w*-mutat/m;

/** Whether the repository installs a webhook or policy that changes Kustomizations, which is mostly done to give them all variables. */
export const mutatesKustomizations = onceFor(({ files, disk }: Repository): boolean => {
  const all = yamlFiles(files);
  return (
    all.some(disk.matcher(MUTATING_CHART)) ||
    all.filter(disk.matcher(MUTATOR)).some(disk.matcher(NAMES_KUSTOMIZATIONS))
  );
});
