import { TLS_MODES } from '@ws-shared/core';
import { ANNOTATIONS } from '@ws-shared/core/naming';
import { field, listAt, textAt, type Resource } from '@ws-shared/manifests';

/**
 * How an Ingress's TLS differs from its environment's. `validate` allows that only where the hosts
 * are spelled out, so deriving them would make a passing repository fail.
 */
export function tlsDifference(ingress: Resource, values: unknown): string | undefined {
  const tls = field(values, 'tls');
  const [wanted, isOn] = [field(tls, 'enabled'), listAt(ingress, 'spec', 'tls').length > 0];
  if (typeof wanted === 'boolean' && wanted !== isOn) {
    return `it has TLS ${isOn ? 'on' : 'off'}, unlike its environment`;
  }
  if (!isOn || !TLS_MODES.some((mode) => field(tls, mode))) return undefined;
  const own = [ANNOTATIONS.clusterIssuer, ANNOTATIONS.issuer].map((key) =>
    textAt(ingress, 'metadata', 'annotations', key),
  );
  const isSame = own[0] === textAt(tls, 'issuer') && own[1] === textAt(tls, 'namespacedIssuer');
  const secret = textAt(ingress, 'spec', 'tls', 0, 'secretName') ?? '';
  const providesSecret = !own.some(Boolean) && !secret.startsWith(`${ingress.metadata?.name}-`);
  return isSame || providesSecret ? undefined : "its issuer is not its environment's";
}
