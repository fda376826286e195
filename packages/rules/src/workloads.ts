// The workloads whose selector must match their own pod template.
import { entriesAt, field, listAt, matchesSelector } from '@ws-shared/manifests';
import type { Deployed } from '@ws-shared/routing/snapshot';
import type { RoutedService } from './services.js';

export const SELECTOR = ['spec', 'selector'];
export const POD_LABELS = ['spec', 'template', 'metadata', 'labels'];

/**
 * Whether the object is one of Kubernetes' own workloads with a selector. Other projects have kinds
 * of the same names.
 */
export function hasSelector({ resource }: Deployed): boolean {
  return resource.apiVersion === 'apps/v1' && Boolean(field(resource, ...SELECTOR));
}

export function hasEmptySelector({ resource }: Deployed): boolean {
  const labels = entriesAt(resource, ...SELECTOR, 'matchLabels');
  return labels.length + listAt(resource, ...SELECTOR, 'matchExpressions').length === 0;
}

/**
 * Whether a workload's selector matches its pods. An empty selector would match them, but the API
 * server refuses it.
 */
export function selectsOwnPods(workload: Deployed): boolean {
  if (hasEmptySelector(workload)) return false;
  const { resource } = workload;
  const labels = Object.fromEntries(entriesAt(resource, ...POD_LABELS));
  return matchesSelector(field(resource, ...SELECTOR), labels);
}

/** The workload that the Service would find if its pods had the labels that it selects itself. */
export function mislabelledWorkload({ service, lookup }: RoutedService): Deployed | undefined {
  const workload = lookup?.state === 'absent' ? lookup.meant?.workload : undefined;
  if (!workload || !hasSelector(workload) || selectsOwnPods(workload)) return undefined;
  const agrees = entriesAt(service.resource, ...SELECTOR).every(
    ([key, value]) => field(workload.resource, ...SELECTOR, 'matchLabels', key) === value,
  );
  return agrees ? workload : undefined;
}
