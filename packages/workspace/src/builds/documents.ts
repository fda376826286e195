// Parsing and checking a large output costs more than building it, and an edit changes few of its documents.
import { splitDocuments, type Resource } from '@ws-shared/manifests';
import type { SchemaFault } from '@ws-shared/routing/snapshot';
import type { Engine } from '../engine/engine.js';
import { digest } from '../files/content.js';
import type { Plan, Rendered } from '../sources/source.js';
import { mayHoldRemoteSecret } from './builder.js';
import { outlineResources } from './resources.js';

/** Below this many documents, an output is read anew in less time than its entries would take. */
const MANY_DOCUMENTS = 100;

/** An object, whole but for the schemas of a CRD, with what the API server says against a built-in kind. */
export interface Checked {
  resource: Resource;
  faults: SchemaFault[];
}

/** A build's output. `file` is for the message about a document that does not parse. */
interface BuildOutput {
  plan: Plan;
  rendered: Rendered;
  file: string;
}

async function checker(): Promise<(resources: readonly Resource[]) => Checked[]> {
  const { checkBuiltIn } = await import('@ws-shared/rules/api-server');
  return (resources) => resources.map((resource) => ({ resource, faults: checkBuiltIn(resource) }));
}

/** The objects of a large output, most of them from the store. Undefined if it is small or may not be stored. */
async function inBatches(
  engine: Engine,
  { plan, rendered, file }: BuildOutput,
): Promise<Checked[] | undefined> {
  const documents = 'text' in rendered ? splitDocuments(rendered.text) : [];
  if (documents.length < MANY_DOCUMENTS || mayHoldRemoteSecret(plan, rendered)) return undefined;
  const check = await checker();
  const digests = documents.map((document) => digest(document));
  const texts = new Map(digests.map((one, index) => [one, documents[index] ?? '']));
  const answers = await engine.queryEach('documents', [], [...texts.keys()], (one) =>
    check(outlineResources(texts.get(one) ?? '', file)),
  );
  return digests.flatMap((one) => answers.get(one)?.value ?? []);
}

function parsed({ rendered, file }: BuildOutput): Resource[] {
  if ('text' in rendered) return outlineResources(rendered.text, file);
  return 'resources' in rendered ? rendered.resources : [];
}

/** Every object of an output, in its order. */
export async function objectsIn(engine: Engine, output: BuildOutput): Promise<Resource[]> {
  return (await inBatches(engine, output))?.map(({ resource }) => resource) ?? parsed(output);
}

/** `objectsIn`, each with its faults. */
export async function checkedIn(engine: Engine, output: BuildOutput): Promise<Checked[]> {
  const stored = await inBatches(engine, output);
  if (stored) return stored;
  const resources = parsed(output);
  return resources.length > 0 ? (await checker())(resources) : [];
}
