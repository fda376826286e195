export { explainRequest } from './explain.js';
export { listRoutes } from './list.js';
export { joinLoose } from './scopes.js';
export { rejections } from './rejections.js';
export { chooseSecrets, secretId } from './self-signed.js';
export type { Candidate, Explanation } from './explanation.js';
export type { ListedRoute } from './list.js';
