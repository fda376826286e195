// `remove` and `rename` edit the chart's entries. For a route that is a manifest, they say where it is.
import { managedLabelOf } from '@ws-shared/core/transform';
import { isResource, resourceId, type Resource } from '@ws-shared/manifests';
import { UserError, type Problem } from '@ws-shared/problems';
import { isRouteObject } from '@ws-shared/routing';
import { generatedLabel, type Draft } from '../files/index.js';
import { filesUnder, readIfText } from '../files/search.js';
import { contentLines, readDocuments } from '../yaml/documents.js';

export type Action = 'remove' | 'rename';

function howTo(action: Action, route: Resource): string {
  if (action === 'remove') {
    return 'Delete it there, with its patches. If that empties the file, take the file out of its kustomization.';
  }
  const hosts = managedLabelOf(route) === 'true' ? 'short host' : 'hosts';
  return `Change its name and its ${hosts} there, and in its patches.`;
}

function resourcesIn(text: string, file: string): { value: Resource; line?: number }[] {
  try {
    const documents = readDocuments(text, file);
    const lines = contentLines(documents);
    return documents.flatMap(({ value }, at) =>
      isResource(value) ? { value, line: lines[at] } : [],
    );
  } catch (error) {
    // A file that does not parse, such as a chart's template, holds no route.
    if (error instanceof UserError) return [];
    throw error;
  }
}

/** One problem for each manifest of a route with that name. */
export function handWrittenRoutes(
  draft: Draft,
  name: string,
  action: Action,
  ignored: ReadonlySet<string>,
): Problem[] {
  const files = filesUnder(draft, '.', ignored).filter((file) => /\.ya?ml$/.test(file));
  return files.flatMap((file) => {
    const text = readIfText(draft, file);
    if (!text?.includes(name) || generatedLabel(text) !== undefined) return [];
    return resourcesIn(text, file)
      .filter(({ value }) => isRouteObject(value))
      .filter(({ value }) => [name, `${name}-ingress`].includes(value.metadata?.name ?? ''))
      .map(({ value, line }) => ({
        file,
        line,
        message: `${resourceId(value)} is a manifest of its own, and this command edits only entries of the chart`,
        fix: howTo(action, value),
      }));
  });
}
