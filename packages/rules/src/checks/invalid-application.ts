import { resourceId, textAt } from '@ws-shared/manifests';
import { applicationsIn, placeIn, sourcePaths, type Application } from '../argo-cd/applications.js';
import type { DraftFinding, Rule } from '../rule.js';

function destinationFault(application: Application): DraftFinding | [] {
  const given = ['name', 'server'].filter((key) =>
    textAt(application.resource, 'spec', 'destination', key),
  );
  if (given.length === 1) return [];
  const has = given.length > 0 ? 'both a name and a server' : 'neither a name nor a server';
  return {
    ...placeIn(application, 'spec', 'destination', ...given.slice(0, 1)),
    message: `the destination of ${resourceId(application.subject.resource)} has ${has}`,
    fix: 'Give one of the two, such as "name: in-cluster".',
  };
}

function sourceFaults(application: Application): DraftFinding[] {
  return sourcePaths(application.resource).flatMap((path) => {
    const has = (key: string): boolean => textAt(application.resource, ...path, key) !== undefined;
    const fault = (lack: string, fix: string): DraftFinding => ({
      ...placeIn(application, ...path),
      message: `a source of ${resourceId(application.subject.resource)} has ${lack}`,
      fix,
    });
    if (!has('repoURL')) return fault('no repoURL', 'Name its repository.');
    if (has('chart') && !has('targetRevision'))
      return fault('a chart but no targetRevision', "Give the chart's version, as text.");
    const mayBeBare = path[1] === 'sourceHydrator' || (path[1] === 'sources' && has('ref'));
    return has('path') || has('chart') || mayBeBare
      ? []
      : fault('neither a path nor a chart', 'For the top of the repository, write "path: .".');
  });
}

export const invalidApplication: Rule = {
  id: 'invalid-application',
  severity: 'error',
  summary: 'Argo CD refuses the destination or a source of an Application.',
  explanation: `The API server accepts such an Application, but Argo CD marks it with \`InvalidSpecError\` and syncs
nothing. Argo CD requires that:

- the destination has either \`name\` or \`server\`, but not both;
- each source has a \`repoURL\`;
- each source has a \`path\` or a \`chart\`, although an entry of \`sources\` may have a \`ref\` instead;
- a source with a \`chart\` has a \`targetRevision\`.`,
  remedy: 'Correct the field as the message says.',
  acrossOverlays: true,
  holdsForVariables: true,
  check: (snapshot) =>
    applicationsIn(snapshot)
      .flatMap((one) => sourceFaults(one).concat(destinationFault(one)))
      // One template gives the same fault to all of its Applications.
      .map((draft) => ({ ...draft, cause: `${draft.subject.unit} ${draft.message}` })),
};
