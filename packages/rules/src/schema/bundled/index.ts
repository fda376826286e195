import { field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { quoted } from '../../ingress/formats.js';
import type { Fault } from '../faults.js';
import { unknownFields } from '../unknown-fields.js';
import { gatewayFaults } from './gateway.js';
import { routeFaults } from './http-route.js';
import { modelFaults, modelFields, withoutNulls, type Model } from './model.js';

function exactlyOne(object: unknown, path: FieldPath, keys: [string, string]): Fault[] {
  const map = field(object, ...path);
  if (map === undefined || keys.filter((key) => field(map, key) !== undefined).length === 1)
    return [];
  return [{ path, message: `must have exactly one of ${keys.join(' and ')}` }];
}

function prefixFaults(middleware: unknown): Fault[] {
  const path = ['spec', 'addPrefix', 'prefix'];
  const prefix = field(middleware, ...path);
  return typeof prefix === 'string' && !prefix.startsWith('/')
    ? [{ path, message: 'must start with "/"' }]
    : [];
}

function authorityFaults(transport: unknown): Fault[] {
  return listAt(transport, 'spec', 'rootCAs').flatMap((authority, index) =>
    textAt(authority, 'secret') && textAt(authority, 'configMap')
      ? {
          path: ['spec', 'rootCAs', index],
          message: 'has both secret and configMap',
          fix: 'Keep one.',
        }
      : [],
  );
}

const FLUX_DURATION = /^(?:\d+(?:\.\d+)?(?:ms|s|m|h))+$/;

function fluxFaults(object: unknown): Fault[] {
  const actions = ['install', 'upgrade', 'rollback', 'test', 'uninstall'];
  const durations = [
    ...['interval', 'retryInterval', 'timeout'].map((key) => ['spec', key]),
    ...actions.map((action) => ['spec', action, 'timeout']),
    ['spec', 'chart', 'spec', 'interval'],
  ];
  return [
    ...exactlyOne(object, ['spec', 'kubeConfig'], ['secretRef', 'configMapRef']),
    ...durations.flatMap((path) => {
      const text = field(object, ...path);
      if (typeof text !== 'string' || FLUX_DURATION.test(text)) return [];
      return { path, message: `must be a duration such as 10m or 1h30m, but is ${quoted(text)}` };
    }),
  ];
}

/** Fields of the current CRDs that the bundled schemas lack, each with the field that holds it. */
const MISSING_FIELDS = new Map(
  Object.entries({
    Application: ['source.tagPrefix', 'sources.tagPrefix', 'syncSource.repoURL'],
    ApplicationSet: [
      ...['source.tagPrefix', 'sources.tagPrefix', 'syncSource.repoURL'],
      ...[
        'gitea.excludeArchivedRepos',
        'github.excludeArchivedRepos',
        'gitlab.includeArchivedRepos',
      ],
    ],
    AppProject: [
      ...['spec.description', 'roles.description', 'syncWindows.description'],
      ...['spec.sourceIntegrity', 'syncWindows.syncOverrun'],
    ],
    Certificate: ['spec.renewal'],
    ClusterIssuer: ['solvers.waitInsteadOfSelfCheck', 'auth.aws', 'venafi.ngts'],
    Issuer: ['solvers.waitInsteadOfSelfCheck', 'auth.aws', 'venafi.ngts'],
    GatewayClass: ['spec.description'],
    Kustomization: ['spec.buildMetadata', 'spec.ignore', 'postBuild.substituteStrategy'],
    HelmRelease: [
      'spec.postRenderStrategy',
      'upgrade.chartNameChangeStrategy',
      'valuesFrom.literal',
    ],
    OCIRepository: ['verify.trustedRootSecretRef'],
  }),
);

/** The bundled schemas require these fields, but the API server fills them in. */
const DEFAULTED_FIELDS = ['verify.provider'];

/** Choices of the current CRDs that the bundled schemas lack. */
const MISSING_CHOICES = ['GitRepository spec.provider aws'];

function lastTwoKeys({ path = [] }: Fault): string {
  return path
    .filter((step) => typeof step === 'string')
    .slice(-2)
    .join('.');
}

/** What the CRDs demand beyond the bundled schemas, mostly in CEL. */
const FURTHER_CHECKS: Record<string, (object: unknown) => Fault[]> = {
  HTTPRoute: routeFaults,
  GRPCRoute: routeFaults,
  Gateway: gatewayFaults,
  Middleware: prefixFaults,
  ServersTransport: authorityFaults,
  ServersTransportTCP: authorityFaults,
  Kustomization: fluxFaults,
  GitRepository: fluxFaults,
  HelmRepository: fluxFaults,
  OCIRepository: fluxFaults,
  HelmRelease: (object) => [
    ...exactlyOne(object, ['spec'], ['chart', 'chartRef']),
    ...fluxFaults(object),
  ],
};

/** Checks an object against a bundled schema. `resource` has the version that the model is for. */
export function checkAgainstModel(
  resource: Resource,
  model: Model,
): { refused: Fault[]; unknown: Fault[] } {
  const object = withoutNulls({ ...resource, metadata: {} });
  const isAllowed = (fault: Fault): boolean =>
    fault.message === 'is required'
      ? DEFAULTED_FIELDS.includes(lastTwoKeys(fault))
      : MISSING_CHOICES.includes(
          `${resource.kind} ${lastTwoKeys(fault)} ${textAt(object, ...(fault.path ?? []))}`,
        );
  const refused = modelFaults(model, object).filter((fault) => !isAllowed(fault));
  const missing = MISSING_FIELDS.get(resource.kind) ?? [];
  return {
    refused: refused.length > 0 ? refused : (FURTHER_CHECKS[resource.kind]?.(object) ?? []),
    unknown: unknownFields(resource, modelFields(model)).filter(
      (fault) => !missing.includes(lastTwoKeys(fault)),
    ),
  };
}
