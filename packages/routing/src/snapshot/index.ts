export { isKept, keptFields, podTemplatePath } from './kept.js';
export { describeAbsence, lookUp, type Absent, type Lookup, type Reference } from './look-up.js';
export { objectsOfKind } from './objects.js';
export {
  snapshotOf,
  type ComponentUse,
  type Deployed,
  type EnvironmentSettings,
  type Provided,
  type Snapshot,
  type Unseen,
} from './snapshot.js';
export { holdsVariable, wordsIn } from './names.js';
export { unseenHolding } from './unseen.js';
