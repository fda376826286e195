import { ANNOTATIONS } from '@ws-shared/core/naming';
import {
  readManagedSettings,
  SETTINGS_NAME,
  transformResource,
  type Change,
} from '@ws-shared/core/transform';
import { field, isResource } from '@ws-shared/manifests';
import { edited, type Origin } from '../origin.js';
import { child, withField, type Traced } from '../traced.js';
import { selects } from './selectors.js';

const SETTING_BY_FIELD = new Map<unknown, string>([
  ['ingressClassName', 'ingressClassName'],
  [ANNOTATIONS.clusterIssuer, 'clusterIssuer'],
  [ANNOTATIONS.issuer, 'namespacedIssuer'],
]);

function applyChange(ingress: Traced, { path, to }: Change, settings: Traced): Traced {
  const old = child(ingress, ...path);
  const locate: Traced['locate'] = (rest) => {
    let setting = SETTING_BY_FIELD.get(path.at(-1));
    if (rest.at(-1) === 'suffix') setting = 'localDomainSuffix';
    else if (path.at(-1) === 'tls' && rest.length === 0) setting = 'tlsEnabled';
    return setting === undefined ? old.locate(rest) : settings.locate([setting]);
  };
  return withField(ingress, path, { value: to, locate });
}

/** What the shared component changes is put down to the overlay's settings for it. */
export function applyIngressManagement(origins: Origin[]): Origin[] {
  const configMap = origins.find((origin) =>
    selects({ kind: 'ConfigMap', name: SETTINGS_NAME }, origin),
  );
  const settings = readManagedSettings(field(configMap?.value, 'data'));
  if (configMap === undefined || settings === undefined) return origins;
  const data = child(configMap, 'data');
  return origins
    .filter((origin) => origin !== configMap)
    .map((origin) => {
      if (!isResource(origin.value)) return origin;
      const { changes } = transformResource(origin.value, settings);
      const apply = (ingress: Traced, change: Change): Traced => applyChange(ingress, change, data);
      return edited(origin, changes.reduce(apply, origin));
    });
}
