export {
  asksForCertificates,
  certificateOrders,
  type IssuerReference,
  type Written,
} from './cert-manager.js';
export { tlsSecretUses, type TlsSecretUse } from './secrets.js';
export { describeSecret, isOpaque, servedCertificate } from './served.js';
export { certManagerWithoutGateways } from './controller.js';
