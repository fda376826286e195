export { explainRequest } from './explain.js';
export type { Candidate, Explanation } from './explanation.js';
export {
  isOpen,
  listDeclared,
  listOpenHosts,
  listRoutes,
  type OpenHost,
  type DeclaredHost,
  type ListedRoute,
} from './list.js';
export {
  joinLoose,
  loadSnapshots,
  rejections,
  type LoadedRoutes,
  type MissingUnit,
} from './load.js';
export { chooseSecrets, secretId } from './self-signed.js';
export type { ShownCourse, ShownTrace } from './trace.js';
export { listTraefiks, type ShownTraefik } from './traefiks.js';
