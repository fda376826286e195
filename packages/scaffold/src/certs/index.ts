export { requireEnvironmentManifests } from '../overlays/environment.js';
export { readCertFolder, writeCertFolder } from './folder.js';
export { planCerts, type CertPlan } from './plan.js';
