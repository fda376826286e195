import { groupBy } from '@ws-shared/collections';
import { resourceId } from '@ws-shared/manifests';
import type { Snapshot } from '@ws-shared/routing/snapshot';
import { applicationsIn, placeIn } from '../argo-cd/applications.js';
import type { DraftFinding, Rule } from '../rule.js';

function repeatedInOneSource({ resources, before }: Snapshot): DraftFinding[] {
  return resources
    .filter(({ isRepeated }) => isRepeated)
    .map((subject) => {
      const id = resourceId(subject.resource);
      const isNewApplication =
        /^Application(?:Set)?$/.test(subject.resource.kind) &&
        before?.resources.every((one) => !one.isRepeated || resourceId(one.resource) !== id);
      return {
        subject,
        path: ['metadata', 'name'],
        message: `${id} is defined more than once in ${subject.unit}, and Argo CD applies only the last`,
        ...(!isNewApplication && { isUnproven: true }),
      };
    });
}

/** Two written Applications of one name in two units are left to `shared-object`. */
function generatedTwice(snapshot: Snapshot): DraftFinding[] {
  const byId = groupBy(applicationsIn(snapshot), ({ resource }) => resourceId(resource));
  return [...byId].flatMap(([id, namesakes]) =>
    namesakes.flatMap((one): DraftFinding | [] => {
      const maker = resourceId(one.subject.resource);
      const rival = namesakes.find(({ subject }) => resourceId(subject.resource) !== maker);
      if (rival === undefined || one.subject.resource === one.resource) return [];
      const isGenerated = rival.subject.resource !== rival.resource;
      return {
        ...placeIn(one, 'metadata', 'name'),
        message: `${maker} generates ${id}, which ${isGenerated ? `${resourceId(rival.subject.resource)} generates` : `${rival.subject.unit} defines`} too`,
        cause: id,
        // An ApplicationSet takes over an Application that was applied by hand.
        ...(!isGenerated && { isUnproven: true }),
      };
    }),
  );
}

export const repeatedObject: Rule = {
  id: 'repeated-object',
  severity: 'error',
  summary: 'Two Applications, or two objects in one source of an Application, have one name.',
  explanation: `If one source defines an object twice, Argo CD applies the last definition and drops the others. For
example, if you copy an Application and keep its name, the copy takes the place of the original, and
the original's objects are pruned.

| Case | Finding |
| --- | --- |
| The change since \`--base\` repeats an Application or ApplicationSet within one source | Error |
| Any other object has two different definitions in one source | Warning |
| Two ApplicationSets generate the same Application, which only one can own | Error |
| An ApplicationSet generates an Application that also has a manifest | Warning |

In an Application with several sources, a later source may replace an object of an earlier one. That
is Argo CD's way to override part of a chart, so it is not reported.`,
  remedy: 'Give each its own name, or remove one.',
  acrossOverlays: true,
  holdsForVariables: true,
  check: (snapshot) => [...repeatedInOneSource(snapshot), ...generatedTwice(snapshot)],
};
