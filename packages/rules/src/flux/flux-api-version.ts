import { fluxApiOf, fluxOf } from '@ws-shared/routing';
import type { Rule } from '../rule.js';

export const fluxApiVersion: Rule = {
  id: 'flux-api-version',
  severity: 'error',
  summary: "The cluster's Flux does not serve the API version of one of its objects.",
  explanation: `Flux 2.7, 2.8 and 2.9 each removed some beta API versions, and an older Flux does not have the newer
stable ones. The API server refuses an object with such a version, which fails its whole
Kustomization.

The rule reads the [version of Flux](../flux.md#fluxs-version) from the repository, and reports
nothing if the repository does not show it. If a unit of the environment holds Flux's CRDs, the
object is checked against those, and [\`invalid-resource\`](invalid-resource.md) reports it instead.`,
  remedy: 'Run "flux migrate -f ." to rewrite the manifests, or change the version of Flux.',
  acrossOverlays: true,
  holdsForVariables: true,
  check: ({ resources }) =>
    resources.flatMap((subject) => {
      const { apiVersion, kind } = subject.resource;
      const api = fluxApiOf(subject.resource);
      const release = api && fluxOf(resources).release;
      const isReported = subject.schemaFaults?.some(
        ({ path, effect, isUnproven }) =>
          path[0] === 'apiVersion' && effect === 'refused' && !isUnproven,
      );
      if (!api || release === undefined || isReported) return [];
      const { added = 0, removed = Infinity } = api;
      if (release >= added && release < removed) return [];
      const event =
        release < added ? `came with Flux 2.${added}` : `was removed in Flux 2.${removed}`;
      return {
        subject,
        path: ['apiVersion'],
        message: `${apiVersion} ${kind} ${event}, and this cluster runs 2.${release}`,
        fix: release < added ? 'Upgrade Flux first, or use an earlier API version.' : undefined,
      };
    }),
};
