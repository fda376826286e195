import { groupBy } from '@ws-shared/collections';
import { nearest } from '@ws-shared/problems';
import { describeAbsence, lookUp, objectsOfKind } from '@ws-shared/routing/snapshot';
import type { Rule } from '../rule.js';

export const projectNotFound: Rule = {
  id: 'project-not-found',
  severity: 'error',
  summary: 'An Application names an Argo CD project that does not exist.',
  explanation: `Argo CD syncs nothing for an Application whose project does not exist. The project \`default\` always
exists.

The finding is an error if the change removed the project, or if the repository has a project with
nearly the same name. It is a warning if the environment's units define only other projects. If they
define no project at all, the name is not checked.`,
  remedy: 'Correct the name, add the AppProject, or list it under `provided` in ws-shared.yaml.',
  acrossOverlays: true,
  check(snapshot, notChecked) {
    const known = objectsOfKind(snapshot, 'AppProject').flatMap(
      ({ resource }) => resource.metadata?.name ?? [],
    );
    return [...groupBy(snapshot.deployers ?? [], ({ object }) => object)].flatMap(
      ([subject, deployers]) =>
        [...new Set(deployers.map(({ project }) => project))].flatMap((name) => {
          if (subject === undefined || name === undefined || name === 'default') return [];
          const path = [
            ...(subject.resource.kind === 'ApplicationSet' ? ['spec', 'template'] : []),
            'spec',
            'project',
          ];
          const reference = { kind: 'AppProject', name };
          const lookup = lookUp(snapshot, reference);
          if (lookup.state === 'unseen') notChecked({ subject, path, reason: lookup.reason });
          if (lookup.state !== 'absent') return [];
          const guess = nearest(name, [...known, 'default']);
          return {
            subject,
            path,
            message: describeAbsence(reference, lookup),
            fix: guess && `Did you mean "${guess}"?`,
            ...(lookup.evidence === 'others' && !guess && { isUnproven: true as const }),
          };
        }),
    );
  },
};
