// How the shared kustomize components see Ingresses and Applications.
import { MANAGED_LABEL } from '@ws-shared/core/naming';
import { MANAGED_BY } from '@ws-shared/core/transform';
import { annotationOf, field, listAt, textAt, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { isKind } from '@ws-shared/routing';
import type { Deployed } from '@ws-shared/routing/snapshot';

export function isManaged(resource: Resource): boolean {
  return isKind(resource, 'Ingress') && labelOf(resource, MANAGED_LABEL) === 'true';
}

/** The component and `transform` both leave this mark. */
export function isTransformed({ resource }: Deployed): boolean {
  return annotationOf(resource, MANAGED_BY.key) === MANAGED_BY.value;
}

export const BRANCH_LABEL = 'argocd-branch-targetrevision';
export const STRATEGY_LABEL = `${BRANCH_LABEL}-strategy`;
export const SOURCE_TYPE_LABEL = 'source-type';

/** A source or a git generator. */
export interface Checkout {
  value: unknown;
  /** The repository's address, without the parts that differ between addresses of one repository. */
  repository: string;
  revisionPath: FieldPath;
  revision: unknown;
  /** Its revision is the version of a chart or an OCI artifact. */
  isPackage: boolean;
  /** The component writes the branch into it. */
  isRewritten: boolean;
}

export function isApplication({ apiVersion, kind }: Resource): boolean {
  return apiVersion.startsWith('argoproj.io/') && /^Application(?:Set)?$/.test(kind);
}

export function labelOf(resource: Resource, key: string): unknown {
  return field(resource, 'metadata', 'labels', key);
}

/** The Applications and ApplicationSets that the branch component has worked on. */
export function followers(subjects: readonly Deployed[]): Deployed[] {
  return subjects.filter(
    (subject) =>
      isApplication(subject.resource) &&
      labelOf(subject.resource, BRANCH_LABEL) === 'true' &&
      subject.components?.branch !== undefined,
  );
}

function templatePath({ kind }: Resource): FieldPath {
  return kind === 'Application' ? ['spec'] : ['spec', 'template', 'spec'];
}

function checkoutAt(
  resource: Resource,
  path: FieldPath,
  key: string,
  isReached: boolean,
): Checkout {
  const value = field(resource, ...path);
  const url = textAt(value, 'repoURL') ?? '';
  return {
    value,
    repository: url
      .toLowerCase()
      .replace(/^(?:[a-z+]+:\/\/)?(?:[^@/]+@)?([^/:]+)(?::\d+(?=\/|$))?(?:[:/]|$)/, '$1/')
      .replace(/(?:\.git)?\/*$/, ''),
    revisionPath: [...path, key],
    revision: field(value, key),
    isPackage: textAt(value, 'chart') !== undefined || url.startsWith('oci://'),
    isRewritten:
      isReached && (key === 'revision' || Boolean(textAt(value, 'path') ?? textAt(value, 'ref'))),
  };
}

function generatorsUnder(resource: Resource, parent: FieldPath): Checkout[] {
  return listAt(resource, ...parent, 'generators').flatMap((generator, index) => {
    const path = [...parent, 'generators', index];
    return [
      ...(field(generator, 'git')
        ? [checkoutAt(resource, [...path, 'git'], 'revision', true)]
        : []),
      ...['matrix', 'merge'].flatMap((kind) => generatorsUnder(resource, [...path, kind])),
    ];
  });
}

export function checkoutsOf(resource: Resource): Checkout[] {
  const spec = templatePath(resource);
  // Argo CD ignores `source` beside `sources`, and the component needs a label to do the same.
  const many = listAt(resource, ...spec, 'sources').map((_, index) => [...spec, 'sources', index]);
  const isReached = many.length > 0 === (labelOf(resource, STRATEGY_LABEL) === 'multisource');
  return [
    ...generatorsUnder(resource, ['spec']),
    ...(many.length > 0 ? many : [[...spec, 'source']]).map((path) =>
      checkoutAt(resource, path, 'targetRevision', isReached),
    ),
  ];
}
