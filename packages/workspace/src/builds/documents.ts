// Parsing and checking a large output costs more than building it, and an edit changes few of its documents.
import { splitDocuments, type Resource } from '@ws-shared/manifests';
import type { SchemaFault } from '@ws-shared/routing/snapshot';
import type { Engine } from '../engine/engine.js';
import { digest } from '../files/content.js';
import type { Rendered } from '../sources/source.js';
import { outlineResources } from './resources.js';

/** Below this many documents, an output is read anew in less time than its entries would take. */
const MANY_DOCUMENTS = 100;

/** An object, whole but for the schemas of a CRD, with what the API server says against a built-in kind. */
export interface Checked {
  resource: Resource;
  faults: SchemaFault[];
}

async function checker(): Promise<(resources: readonly Resource[]) => Checked[]> {
  const { checkBuiltIn } = await import('@ws-shared/rules/api-server');
  return (resources) => resources.map((resource) => ({ resource, faults: checkBuiltIn(resource) }));
}

/** The objects of a large output, most of them from the store. Undefined for a small output. */
async function inBatches(
  engine: Engine,
  rendered: Rendered,
  file: string,
): Promise<Checked[] | undefined> {
  const documents = 'text' in rendered ? splitDocuments(rendered.text) : [];
  if (documents.length < MANY_DOCUMENTS) return undefined;
  const check = await checker();
  const digests = documents.map((document) => digest(document));
  const texts = new Map(digests.map((one, index) => [one, documents[index] ?? '']));
  const answers = await engine.queryEach('documents', [], [...texts.keys()], (one) =>
    check(outlineResources(texts.get(one) ?? '', file)),
  );
  return digests.flatMap((one) => answers.get(one)?.value ?? []);
}

function parsed(rendered: Rendered, file: string): Resource[] {
  if ('text' in rendered) return outlineResources(rendered.text, file);
  return 'resources' in rendered ? rendered.resources : [];
}

/** Every object of an output, in its order. `file` is for the message about one that does not parse. */
export async function objectsIn(
  engine: Engine,
  rendered: Rendered,
  file: string,
): Promise<Resource[]> {
  const stored = await inBatches(engine, rendered, file);
  return stored?.map(({ resource }) => resource) ?? parsed(rendered, file);
}

/** `objectsIn`, each with its faults. */
export async function checkedIn(
  engine: Engine,
  rendered: Rendered,
  file: string,
): Promise<Checked[]> {
  const stored = await inBatches(engine, rendered, file);
  const fresh = stored ? [] : parsed(rendered, file);
  return stored ?? (fresh.length > 0 ? (await checker())(fresh) : []);
}
