export { podTemplatePath } from '../kinds.js';
export { keptFields, traefikInstallations } from './kept.js';
export { isProvided, lookUp } from './look-up.js';
export {
  describeAbsence,
  describeReference,
  type Absent,
  type Lookup,
  type Reference,
} from './reference.js';
export {
  containerPort,
  containersOf,
  podsOf,
  podTemplates,
  podTemplatesIn,
  type PodLookup,
  type PodTemplate,
} from './pods.js';
export { idleWorkload, SCALERS } from './replicas.js';
export { withNamespaces } from './namespaces.js';
export { objectsOfKind } from './objects.js';
export type { ComponentUse, Deployed, SchemaFault, UnsetVariable } from './deployed.js';
export {
  digestKey,
  snapshotOf,
  type EnvironmentSettings,
  type Provided,
  type Release,
  type Snapshot,
  type UnitDeployer,
  type Unseen,
} from './snapshot.js';
export { fitsPattern, holdsVariable, replaceVariables, wordsIn } from './names.js';
export { unseenHolding } from './unseen.js';
export { hooksOf } from './hooks.js';
