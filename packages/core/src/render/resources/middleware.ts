import type { Resource } from '@ws-shared/manifests';
import { allowListName, ssoName, type HostGroup } from '../resolve/host-groups.js';
import { inheritedSource, presentFields } from '../resolve/settings.js';
import type { Source } from '../sources.js';
import { renderMetadata, type Rendering } from './common.js';

/** Each entry has its own, because Traefik does not by default look in other namespaces. */
export function renderMiddlewares(rendering: Rendering, groups: readonly HostGroup[]): Resource[] {
  const { entry, note } = rendering;
  const { enabled, address, trustForwardHeader, authResponseHeaders } = entry.settings.sso;
  const { allowList } = entry.settings.confineInternal;
  const middleware = (name: string, spec: unknown, source: Source): Resource => {
    const metadata = renderMetadata(rendering, name);
    const resource = { apiVersion: 'traefik.io/v1alpha1', kind: 'Middleware', metadata, spec };
    return note(resource, () => ({ spec: source }));
  };
  const resources: Resource[] = [];
  if (allowList?.length && groups.some((group) => !group.isPublic)) {
    const source = inheritedSource(entry, 'confineInternal', 'allowList');
    const spec = { ipAllowList: { sourceRange: allowList } };
    resources.push(middleware(allowListName(entry), spec, source));
  }
  if (enabled) {
    const settings = presentFields({ address, trustForwardHeader, authResponseHeaders });
    const forwardAuth = note(settings, () =>
      Object.fromEntries(
        Object.keys(settings).map((key) => [key, inheritedSource(entry, 'sso', key)]),
      ),
    );
    const source = inheritedSource(entry, 'sso', 'enabled');
    resources.push(middleware(ssoName(entry), { forwardAuth }, source));
  }
  return resources;
}
