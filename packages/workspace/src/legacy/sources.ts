import { isDeepStrictEqual } from 'node:util';
import { field, textAt, type Resource } from '@ws-shared/manifests';
import type { Diagnostic, Subject } from '@ws-shared/rules';
import { componentUse } from '../builds/components.js';
import type { Graph } from '../graph/index.js';
import { Disk } from '../graph/disk.js';
import { groupBy, cached } from '@ws-shared/collections';
import { SourceFiles } from '../locate/files.js';
import { lineReader } from '../locate/files.js';
import { idOf, type Origin } from '../locate/origin.js';
import type { Location } from '../locate/traced.js';
import { Tracer } from '../locate/tracer.js';

type Fault = Pick<Diagnostic, 'path' | 'part'> & { subject: Subject };

export interface Sources {
  /** Its `generated` and `domains` read the overlay's files only when a rule asks for them. */
  subjectOf: (overlay: string, resource: Resource) => Subject;
  /** Undefined unless an entry of our chart made the subject. */
  selfSignedSecretsOf: (subject: Subject) => string[] | undefined;
  /** The place that the user must edit. It falls back on the top of the overlay's kustomization. */
  locate: (fault: Fault) => Promise<{ file: string; line: number }>;
  textOf: (file: string) => string | undefined;
}

/** Among resources of one kind and name. */
function closest(origins: Origin[], resource: Resource): Origin | undefined {
  const likeness = ({ value, formerIds }: Origin): number => {
    const { namespace } = idOf(resource);
    return (
      4 * Number(idOf(value).namespace === namespace) +
      // Some versions of kustomize leave a chart's namespaces as they are.
      2 * Number(formerIds.some((id) => id.namespace === namespace)) +
      Number(isDeepStrictEqual(field(value, 'spec'), resource.spec))
    );
  };
  return origins.length > 1 ? origins.toSorted((a, b) => likeness(b) - likeness(a))[0] : origins[0];
}

/**
 * `texts` holds the input that is not on disk, such as stdin, by its name as an overlay. `usesChart`
 * spares reading an overlay to learn that our chart did not generate its routes.
 */
export function openSources(
  root: string,
  texts: Readonly<Record<string, string>> = {},
  usesChart: (overlay: string) => boolean = () => true,
): Sources {
  const files = new SourceFiles(new Disk(root));
  for (const [file, text] of Object.entries(texts)) files.provide(file, text);
  const lineOf = lineReader();
  const tracers = new Map<string, Tracer>();
  const indexes = new Map<string, Map<string, Origin[]>>();
  const keyOf = (value: unknown): string => `${textAt(value, 'kind')}/${idOf(value).name}`;

  function originOf({ overlay, resource }: Subject): Origin | undefined {
    const tracer = cached(tracers, resource.kind, () => new Tracer(files, resource.kind));
    const index = cached(indexes, `${resource.kind}/${overlay}`, () =>
      groupBy(tracer.originsOf(overlay), ({ value }) => keyOf(value)),
    );
    return closest(index.get(keyOf(resource)) ?? [], resource);
  }

  function spotOf({ subject, path, part }: Fault): Location | undefined {
    const asked = part === undefined ? path : [...path, part];
    const origin = originOf(subject);
    if (origin) return origin.locate(asked);
    const { overlay, resource } = subject;
    const guesses = new Tracer(files, resource.kind, resource)
      .originsOf(overlay)
      .filter(
        ({ value, standIn }) => standIn ?? isDeepStrictEqual(field(value, 'spec'), resource.spec),
      )
      .map((guess) => ({ whole: guess.locate([]), spot: guess.locate(asked) }));
    const exact = guesses.find(({ whole, spot }) => !isDeepStrictEqual(whole, spot));
    return (exact ?? guesses[0])?.spot ?? files.kustomization(overlay)?.locate([]);
  }

  return {
    subjectOf: (overlay, resource) => ({
      overlay,
      resource,
      get generated() {
        return usesChart(overlay) && originOf({ overlay, resource })?.generated === true;
      },
      get domains() {
        return usesChart(overlay) ? originOf({ overlay, resource })?.domains : undefined;
      },
    }),
    selfSignedSecretsOf: (subject) => originOf(subject)?.selfSignedSecrets,
    textOf: (file) => files.text(file),
    locate: async (fault) => {
      const spot = spotOf(fault);
      if (spot === undefined) return { file: fault.subject.overlay, line: 1 };
      return { file: spot.file, line: await lineOf(spot, files.text(spot.file) ?? '') };
    },
  };
}

export function componentUseOf(graph: Graph, overlay: string): ReturnType<typeof componentUse> {
  return graph.has(overlay) ? componentUse(graph, graph.inputsOf(overlay)) : {};
}
