import { groupBy } from '@ws-shared/collections';
import { entrypointNamed, routesOf } from '@ws-shared/routing';
import { draftsForFaults } from '../routes.js';
import type { Rule } from '../rule.js';

export const unknownEntrypoint: Rule = {
  id: 'unknown-entrypoint',
  severity: 'error',
  summary: 'A route names an entrypoint that its Traefik lacks.',
  explanation: `Traefik ignores an entrypoint name that it does not have, and drops the route if that was its only
entrypoint. If the route still has another entrypoint, the finding is a warning.

If Traefik's entrypoints cannot be read from the environment's units, the rule only warns of a
likely typo of a known name, such as \`web-secure\` for \`websecure\`. It assumes that any other name
exists, and lists it as not checked unless the environment has it under \`entrypoints\` or
\`confineInternal.entrypoints\`.`,
  remedy: "Name one of Traefik's entrypoints.",
  acrossOverlays: true,
  check(snapshot, notChecked) {
    const internal = snapshot.environment?.values.confineInternal?.entrypoints?.split(/, ?/) ?? [];
    for (const [subject, [{ traefik, bindings, entrypoints, field, parent }]] of groupBy(
      routesOf(snapshot),
      (route) => route.deployed,
    )) {
      if (traefik === undefined || parent) continue;
      const trusted = bindings
        .map(({ entrypoint }) => entrypoint)
        .filter(
          (name) =>
            entrypoints.includes(name) &&
            !entrypointNamed(traefik, name) &&
            !internal.includes(name),
        );
      if (trusted.length === 0) continue;
      notChecked({
        subject,
        path: field,
        reason: `nothing here says that Traefik has the entrypoint ${trusted.join(', ')}`,
      });
    }
    return draftsForFaults(snapshot, ['unknown-entrypoint'], notChecked).map((one) => ({
      ...one,
      cause: one.message,
    }));
  },
};
