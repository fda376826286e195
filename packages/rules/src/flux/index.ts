import type { Rule } from '../rule.js';
import { fluxApiVersion } from './flux-api-version.js';
import { fluxCrdOrder } from './flux-crd-order.js';
import { fluxDependencyCycle } from './flux-dependency-cycle.js';
import { fluxNotDecrypted } from './flux-not-decrypted.js';
import { fluxReferenceNotFound } from './flux-reference-not-found.js';
import { fluxUnsetVariable } from './flux-unset-variable.js';

export const FLUX_RULES: readonly Rule[] = [
  fluxReferenceNotFound,
  fluxDependencyCycle,
  fluxUnsetVariable,
  fluxNotDecrypted,
  fluxApiVersion,
  fluxCrdOrder,
];
