import { didYouMean, type FieldPath, type Problem } from '@ws-shared/problems';
import { decode } from '../api-server/decode.js';
import { parseType } from '../api-server/types.js';

const V1BETA1_FIELDS = new Map([
  ['backend', 'Under spec it is called defaultBackend.'],
  ['serviceName', 'Write it as service.name.'],
  ['servicePort', 'Write it as service.port.number or service.port.name.'],
]);

function problemsOf(value: unknown, type: string, at: FieldPath): Problem[] {
  const { misfits, strays } = decode(value, parseType(type), { at });
  const unknown = strays.map(({ path, known }) => {
    const key = String(path.at(-1));
    const renamed = key === 'backend' && path.length > 2 ? undefined : V1BETA1_FIELDS.get(key);
    return { path, message: 'is not a known field', fix: renamed ?? didYouMean(key, known) };
  });
  return [...misfits, ...unknown];
}

/** What the API server's strict decoding refuses: unknown fields and wrong types. */
export function shapeProblems(ingress: unknown): Problem[] {
  return problemsOf(ingress, 'Ingress', []);
}

export function metadataShapeProblems(metadata: unknown): Problem[] {
  return problemsOf(metadata, 'ObjectMeta', ['metadata']);
}
