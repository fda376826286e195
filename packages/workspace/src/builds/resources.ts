import { isResource, parseYaml, type Resource } from '@ws-shared/manifests';

/**
 * Parses only the documents of the given kinds, which are a small part of most builds. kustomize
 * writes each top-level key at the start of a line and indents everything else.
 */
export function pickResources(
  text: string,
  kinds: Pick<ReadonlySet<string>, 'has'>,
  file: string,
): Resource[] {
  return text
    .split('\n---\n')
    .filter((document) => kinds.has(/(?:^|\n)kind: (\w+)(?:\n|$)/.exec(document)?.[1] ?? ''))
    .flatMap((document) => parseYaml(`${document.replace(/\n$/, '')}\n`, file))
    .filter(isResource);
}
