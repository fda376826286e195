// Helm heads each file of its output with a comment that names it.
import { resourceId, splitDocuments } from '@ws-shared/manifests';
import { outlineResources } from './resources.js';

const SOURCE = /^---\r?\n# Source: (.*)/;
const IN_CRDS_FOLDER = /^[^/]+(?:\/charts\/[^/]+)*\/crds\//;

/** The `---` that a document starts with, and Helm's comment if it has one. */
export function headOf(document: string): string {
  return SOURCE.exec(document)?.[0] ?? '---';
}

/** Helm's output in two: the files of the charts' `crds/` folders, and the templates. */
export function splitChartCrds(output: string): { crds: string; templates: string } {
  const parts = { crds: '', templates: '' };
  let isCrd = false;
  for (const document of splitDocuments(output)) {
    // Only the first document of a file in `crds/` has the comment.
    const file = SOURCE.exec(document)?.[1];
    if (file !== undefined) isCrd = IN_CRDS_FOLDER.test(file);
    parts[isCrd ? 'crds' : 'templates'] += document;
  }
  return parts;
}

/** The ids of the objects that come from a `crds/` folder. */
export function chartCrdIds(output: string): Set<string> {
  const crds = output.includes('/crds/') ? splitChartCrds(output).crds : '';
  return new Set(outlineResources(crds, 'the output').map(resourceId));
}
