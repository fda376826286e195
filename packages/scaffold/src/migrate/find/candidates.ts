import { cached } from '@ws-shared/collections';
import { isIngress } from '@ws-shared/core/transform';
import { isResource, listAt, type Resource } from '@ws-shared/manifests';
import { UserError } from '@ws-shared/problems';
import type { Graph } from '@ws-shared/workspace';
import { generatedLabel, whyOffLimits, type Draft } from '../../files/index.js';
import { contentLines } from '../../yaml/documents.js';
import { isIngressRoute } from '../ingress-route.js';
import type { Candidate, Reason, Repository } from '../model.js';
import { upgraded } from '../upgrade.js';

const IN_A_LIST = {
  message: 'it is not a YAML document of its own',
  fix: 'Move it into one.',
};

/** The symbolic links that these kustomizations name. One without a `path` leads to another of them or to a patch. */
function linksIn(graph: Graph, folders: string[]): { path?: string; link: string }[] {
  return folders
    .flatMap((folder) => [...graph.node(folder).edges, ...graph.node(folder).inputs])
    .flatMap(({ path, link, role }) =>
      link ? { link, path: folders.includes(path) || role === 'patch' ? undefined : path } : [],
    );
}

/** The Ingresses of the manifest files. One that cannot be read does not hold up the others. */
export function findCandidates(
  draft: Draft,
  graph: Graph,
  { above, readers, documents }: Repository,
  files: readonly string[],
): Candidate[] {
  const links = new Map<string, ReturnType<typeof linksIn>>();

  function obstacleIn(file: string, owners: string[]): Reason | undefined {
    const offLimits = whyOffLimits(file);
    if (offLimits) return { message: `its file ${offLimits}`, fix: 'Migrate it where it is kept.' };
    const found = cached(links, owners.join('\0'), () => linksIn(graph, above(owners))).find(
      ({ path = file }) => path === file,
    );
    return (
      found && {
        message: `it or a patch is reached through the symbolic link ${found.link}`,
        fix: 'Name the real path in the kustomization.',
      }
    );
  }

  function candidatesIn(file: string): Candidate[] {
    const text = draft.read(file) ?? '';
    // The source of a generated file is elsewhere.
    if (!text.includes('Ingress') || generatedLabel(text) !== undefined) return [];
    const owners = readers(file);
    const all = documents(file) ?? [];
    const lines = contentLines(all);
    return all.flatMap(({ value }, document) => {
      const candidate = (written: Resource, obstacle?: Reason): Candidate => ({
        place: { file, document },
        line: lines[document] ?? 1,
        written,
        ingress: upgraded(written),
        owners,
        obstacle,
      });
      if (isIngress(value) || (isResource(value) && isIngressRoute(value)))
        return candidate(value, obstacleIn(file, owners));
      return [...listAt(value, 'items'), ...listAt(value)]
        .filter(isIngress)
        .map((item) => candidate(item, IN_A_LIST));
    });
  }

  return files.flatMap((file) => {
    try {
      return candidatesIn(file);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      draft.note(`${file} is passed over: it ${error.problems[0]?.message}`);
      return [];
    }
  });
}
