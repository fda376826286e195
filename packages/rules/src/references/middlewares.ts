import { ANNOTATIONS, middlewareReference } from '@ws-shared/core/naming';
import { listAt, textAt, type Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import { isKind } from '@ws-shared/routing';
import { annotationOf, annotationPath, itemPaths, namespaceOf } from '../reading.js';

export interface MiddlewareUse {
  /** As the user wrote it. */
  written: string;
  /** Traefik's name for it. Missing when its namespace is only decided as the object is applied. */
  reference: string | undefined;
  path: FieldPath;
  part?: number;
}

function byName(name: string, namespace: string | undefined, path: FieldPath): MiddlewareUse {
  if (name.includes('@')) return { written: name, reference: name, path };
  return { written: name, reference: namespace && middlewareReference(namespace, name), path };
}

function inAnnotation(ingress: Resource): MiddlewareUse[] {
  const path = annotationPath(ANNOTATIONS.middlewares);
  const items = annotationOf(ingress, ANNOTATIONS.middlewares)?.split(',') ?? [];
  return items.map((item, part) => ({ written: item.trim(), reference: item.trim(), path, part }));
}

function inFilters(route: Resource): MiddlewareUse[] {
  const holders = itemPaths(route, ['spec', 'rules']).flatMap((rule) => [
    rule,
    ...itemPaths(route, [...rule, 'backendRefs']),
  ]);
  return holders.flatMap((holder) =>
    listAt(route, ...holder, 'filters').flatMap((filter, index) => {
      const name = textAt(filter, 'extensionRef', 'name');
      if (name === undefined || textAt(filter, 'extensionRef', 'kind') !== 'Middleware') return [];
      return byName(name, namespaceOf(route), [
        ...holder,
        'filters',
        index,
        'extensionRef',
        'name',
      ]);
    }),
  );
}

function inChain(middleware: Resource): MiddlewareUse[] {
  const list = ['spec', 'chain', 'middlewares'];
  return listAt(middleware, ...list).flatMap((link, index) => {
    const name = textAt(link, 'name');
    const namespace = textAt(link, 'namespace') ?? namespaceOf(middleware);
    return name === undefined ? [] : byName(name, namespace, [...list, index, 'name']);
  });
}

export function middlewareUses(resource: Resource): MiddlewareUse[] {
  if (isKind(resource, 'Ingress')) return inAnnotation(resource);
  if (isKind(resource, 'HTTPRoute')) return inFilters(resource);
  return isKind(resource, 'Middleware') ? inChain(resource) : [];
}
