import { didYouMean, type Problem } from '@ws-shared/problems';
import { annotationAsLabel } from './checks/annotation-as-label.js';
import { backendNotFound } from './checks/backend-not-found.js';
import { branchNotFollowed } from './checks/branch-not-followed.js';
import { branchOverwrite } from './checks/branch-overwrite.js';
import { claimNotMounted } from './checks/claim-not-mounted.js';
import { classNotFound } from './checks/class-not-found.js';
import { certificateNameRefused } from './checks/certificate-name-refused.js';
import { certificateNotIssued } from './checks/certificate-not-issued.js';
import { componentLabel } from './checks/component-label.js';
import { duplicateRoute } from './checks/duplicate-route.js';
import { environmentMismatch } from './checks/environment-mismatch.js';
import { excludedEndpoints } from './checks/excluded-endpoints.js';
import { hostWithoutPaths } from './checks/host-without-paths.js';
import { ignoredNginxAnnotation } from './checks/ignored-nginx-annotation.js';
import { internalHostExposed } from './checks/internal-host-exposed.js';
import { invalidIngress } from './checks/invalid-ingress.js';
import { issuerNotFound } from './checks/issuer-not-found.js';
import { invalidResource } from './checks/invalid-resource.js';
import { invalidWorkload } from './checks/invalid-workload.js';
import { managedShape } from './checks/managed-shape.js';
import { managedUnused } from './checks/managed-unused.js';
import { middlewareNotFound } from './checks/middleware-not-found.js';
import { missingReferenceGrant } from './checks/missing-reference-grant.js';
import { networkPolicyBlocksRoute } from './checks/network-policy-blocks-route.js';
import { noReplicas } from './checks/no-replicas.js';
import { placeholderHost } from './checks/placeholder-host.js';
import { podReferenceNotFound } from './checks/pod-reference-not-found.js';
import { plainHttpNotServed } from './checks/plain-http-not-served.js';
import { secretNotMade } from './checks/secret-not-made.js';
import { removedApi } from './checks/removed-api.js';
import { routeNotAdmitted } from './checks/route-not-admitted.js';
import { selectorBesideEndpoints } from './checks/selector-beside-endpoints.js';
import { serviceSelectsOtherPods } from './checks/service-selects-other-pods.js';
import { serviceWithoutEndpoints } from './checks/service-without-endpoints.js';
import { shadowedRoute } from './checks/shadowed-route.js';
import { targetPortNotFound } from './checks/target-port-not-found.js';
import { tlsHostAmbiguous } from './checks/tls-host-ambiguous.js';
import { tlsHostUncovered } from './checks/tls-host-uncovered.js';
import { tlsOnPlainEntrypoint } from './checks/tls-on-plain-entrypoint.js';
import { tlsSecretConflict } from './checks/tls-secret-conflict.js';
import { tlsSecretNotFound } from './checks/tls-secret-not-found.js';
import { traefikUnreachable } from './checks/traefik-unreachable.js';
import { unknownField } from './checks/unknown-field.js';
import { unknownTraefikAnnotation } from './checks/unknown-traefik-annotation.js';
import { unservedBackend } from './checks/unserved-backend.js';
import { routeRemoved, urlNotServed } from './checks/url-not-served.js';
import { missingNamespace } from './checks/missing-namespace.js';
import { claimCannotBind } from './checks/claim-cannot-bind.js';
import { invalidApplication } from './checks/invalid-application.js';
import { notPermittedByProject } from './checks/not-permitted-by-project.js';
import { notWatchedByArgoCd } from './checks/not-watched-by-argo-cd.js';
import { objectWithoutNamespace } from './checks/object-without-namespace.js';
import { repeatedObject } from './checks/repeated-object.js';
import { rootUnderNonRoot } from './checks/root-under-non-root.js';
import { syncOrder } from './checks/sync-order.js';
import { projectNotFound } from './checks/project-not-found.js';
import { sharedObject } from './checks/shared-object.js';
import {
  buildFailed,
  chartNamespace,
  ignoredInput,
  outsideFolder,
  invalidDeployer,
  notFetched,
  expectationFailed,
  pinRegression,
  pinUnreachable,
  unknownSource,
  unusedAcceptance,
  updateRefused,
  unusedValue,
} from './descriptions.js';
import { DAMAGE_RULES } from './damage-rules.js';
import { ROUTE_OUTCOMES } from './outcomes.js';
import type { RuleDescription, RuleSettings } from './finding.js';
import { FLUX_RULES } from './flux/index.js';
import type { Rule } from './rule.js';
import { TRAEFIK_RULES } from './traefik-rules.js';

export const RULES: readonly Rule[] = [
  invalidIngress,
  removedApi,
  invalidResource,
  invalidWorkload,
  unknownField,
  unknownTraefikAnnotation,
  annotationAsLabel,
  middlewareNotFound,
  backendNotFound,
  classNotFound,
  hostWithoutPaths,
  tlsOnPlainEntrypoint,
  plainHttpNotServed,
  ignoredNginxAnnotation,
  serviceWithoutEndpoints,
  targetPortNotFound,
  serviceSelectsOtherPods,
  selectorBesideEndpoints,
  excludedEndpoints,
  podReferenceNotFound,
  rootUnderNonRoot,
  claimCannotBind,
  networkPolicyBlocksRoute,
  noReplicas,
  claimNotMounted,
  traefikUnreachable,
  urlNotServed,
  routeRemoved,
  duplicateRoute,
  tlsHostUncovered,
  tlsHostAmbiguous,
  tlsSecretNotFound,
  tlsSecretConflict,
  issuerNotFound,
  certificateNotIssued,
  certificateNameRefused,
  secretNotMade,
  environmentMismatch,
  placeholderHost,
  internalHostExposed,
  componentLabel,
  managedShape,
  managedUnused,
  branchOverwrite,
  branchNotFollowed,
  shadowedRoute,
  unservedBackend,
  routeNotAdmitted,
  missingReferenceGrant,
  ...TRAEFIK_RULES,
  ...FLUX_RULES,
  sharedObject,
  projectNotFound,
  invalidApplication,
  notPermittedByProject,
  notWatchedByArgoCd,
  repeatedObject,
  objectWithoutNamespace,
  syncOrder,
  missingNamespace,
];

/** Every rule, including the ones whose findings come from builds and from git, not from a snapshot. */
export const ALL_RULES: readonly RuleDescription[] = [
  buildFailed,
  notFetched,
  invalidDeployer,
  unknownSource,
  ignoredInput,
  outsideFolder,
  chartNamespace,
  unusedValue,
  ...RULES,
  updateRefused,
  ...DAMAGE_RULES,
  expectationFailed,
  pinRegression,
  pinUnreachable,
  unusedAcceptance,
];

/** All that a finding, `accept` and `explain` can name. */
export const NAMED_RULES: readonly RuleDescription[] = [
  ...ALL_RULES,
  ...Object.values(ROUTE_OUTCOMES),
];

export function describeRule(id: string): RuleDescription | undefined {
  return NAMED_RULES.find((rule) => rule.id === id);
}

/** A misspelt name would silently leave its rule as it was. */
export function ruleSettingProblems(settings: RuleSettings): Problem[] {
  const known = ALL_RULES.map(({ id }) => id);
  return Object.keys(settings ?? {})
    .filter((id) => !known.includes(id))
    .map((id) => ({
      path: ['validate', 'rules', id],
      message: 'is not a rule',
      fix: didYouMean(id, known),
    }));
}

export function acceptedRuleProblems(entries: readonly { rule: string }[]): Problem[] {
  const known = NAMED_RULES.map(({ id }) => id);
  return entries.flatMap(({ rule }, index) =>
    known.includes(rule)
      ? []
      : { path: ['accept', index, 'rule'], message: 'is not a rule', fix: didYouMean(rule, known) },
  );
}
