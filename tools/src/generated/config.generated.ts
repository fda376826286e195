import { configSchema } from '@ws-shared/workspace/config';
import { fieldTable } from './field-table.js';
import type { FileSource } from './files.js';
import { toJsonSchema, type JsonSchema } from './json-schema.js';

/** The schema of each value in the map `key`. */
function memberOf(schema: JsonSchema, key: string): JsonSchema {
  return (schema.properties?.[key] as JsonSchema).additionalProperties as JsonSchema;
}

function reference(schema: JsonSchema): string {
  const environment = memberOf(schema, 'environments');
  const namespace = memberOf(environment, 'namespaces');
  return [
    '<!-- Written by `npm run generate` from packages/workspace/src/config/schema. -->',
    '# Configuration reference',
    'Every key of `ws-shared.yaml`. [Configuration](configuration.md) explains how they combine.',
    '## At the root',
    fieldTable(schema),
    '## In `environments.<name>`',
    'The keys of `values` are in the [values reference](values-reference.md).',
    fieldTable(environment, (key) => key.startsWith('values.')),
    '## In `environments.<name>.entrypoints.<name>`',
    fieldTable(memberOf(environment, 'entrypoints')),
    '## In `environments.<name>.namespaces.<name>`',
    fieldTable(namespace),
    '## In `environments.<name>.namespaces.<name>.packages.<name>`',
    fieldTable(memberOf(namespace, 'packages')),
  ].join('\n\n');
}

export const files: FileSource = () => {
  const schema = toJsonSchema(configSchema);
  return {
    'schemas/ws-shared.schema.json': JSON.stringify({ title: 'ws-shared.yaml', ...schema }),
    'docs/configuration-reference.md': reference(schema),
  };
};
