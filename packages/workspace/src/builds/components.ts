import { SETTINGS_NAME } from '@ws-shared/core/transform';
import { field, isResource, listAt, parseYaml, textAt, type Resource } from '@ws-shared/manifests';
import { UserError } from '@ws-shared/problems';
import type { ComponentUse } from '@ws-shared/routing/snapshot';
import type { Graph, Inputs } from '../graph/index.js';

const BRANCH = 'argocd-branch-targetrevision';

function uses({ kustomizations, remotes }: Inputs, component: string): boolean {
  const pattern = new RegExp(`(?:^|/)kustomize/components/${component}/?(?:$|\\?)`);
  return (
    kustomizations.some(({ folder }) => pattern.test(folder)) ||
    remotes.some(({ url }) => pattern.test(url))
  );
}

/** Only files that mention `word` are parsed. One that cannot be read has failed its build. */
function documentsWith(word: string, graph: Graph, { files }: Inputs): unknown[] {
  return files.flatMap(({ path, role }) => {
    if (role === 'data' || role === 'plugin') return [];
    try {
      const text = graph.disk.readText(path);
      return text.includes(word) ? parseYaml(text, path) : [];
    } catch (error) {
      if (error instanceof UserError) return [];
      throw error;
    }
  });
}

/** Each value that a manifest, a patch file or a generator's literal gives a ConfigMap's key. */
function valuesOf(documents: unknown[], name: string, key: string): string[] {
  return documents.flatMap((document) => {
    if (textAt(document, 'metadata', 'name') === name) return textAt(document, 'data', key) ?? [];
    return listAt(document, 'configMapGenerator')
      .filter((generator) => textAt(generator, 'name') === name)
      .flatMap((generator) => listAt(generator, 'literals').map(String))
      .filter((literal) => literal.startsWith(`${key}=`))
      .map((literal) => literal.slice(key.length + 1).replace(/^(["'])(.*)\1$/, '$2'));
  });
}

function isLabelled(document: unknown): document is Resource {
  return isResource(document) && field(document, 'metadata', 'labels', BRANCH) !== undefined;
}

/** A build shows neither the components that ran nor their settings, so these come from its sources. */
export function componentUse(graph: Graph, inputs: Inputs): ComponentUse {
  const use: ComponentUse = {};
  if (uses(inputs, 'ingress-management')) {
    const documents = documentsWith(SETTINGS_NAME, graph, inputs);
    use.ingress = { suffixes: valuesOf(documents, SETTINGS_NAME, 'localDomainSuffix') };
  }
  if (uses(inputs, BRANCH)) {
    const documents = documentsWith(BRANCH, graph, inputs);
    use.branch = {
      revisions: valuesOf(documents, BRANCH, 'targetRevision'),
      written: documents.filter(isLabelled),
    };
  }
  return use;
}
