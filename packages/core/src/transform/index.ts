export {
  managedSettings,
  readManagedSettings,
  SETTINGS_NAME,
  settingsConfigMap,
  type ManagedSettings,
} from './settings.js';
export { accessMiddlewares } from './access.js';
export { hostToComplete, isCertified, isUnderSuffix, prefixToComplete } from './hosts.js';
export {
  transformResource,
  transformWithMiddlewares,
  type Change,
  type Transformed,
} from './ingress.js';
export { isIngress, MANAGED_BY, managedLabelOf, namesIssuer } from './marks.js';
