export {
  covers,
  expiresAt,
  isSignedBy,
  lastsUntil,
  matchesKey,
  splitCertificates,
} from './inspect.js';
export { createAuthority, issueServingCertificate, type KeyPair, type Validity } from './issue.js';
