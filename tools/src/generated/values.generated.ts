import { environmentValuesSchema, valuesSchema } from '@ws-shared/core';
import { fieldTable } from './field-table.js';
import type { FileSource } from './files.js';
import { toJsonSchema, type JsonSchema } from './json-schema.js';
import { toTypeScript } from './typescript.js';

function reference(schema: JsonSchema): string {
  const inherited = fieldTable(toJsonSchema(environmentValuesSchema));
  const isInherited = (key: string): boolean => inherited.includes(`| \`${key}\` |`);
  const entry = (schema.properties?.ingresses as JsonSchema).items as JsonSchema;
  return [
    '<!-- Written by `npm run generate` from packages/core/src/values/schema.ts. -->',
    '# Values reference',
    'Every key of the chart `traefik-ingress`. [Chart values](values.md) explains how they combine.',
    '## At the root or in an entry',
    inherited,
    '## In an entry of `ingresses` only',
    fieldTable(entry, isInherited),
    '## At the root only',
    fieldTable(schema, (key) => isInherited(key) || key.startsWith('ingresses[]')),
  ].join('\n\n');
}

export const files: FileSource = () => {
  const schema = toJsonSchema(valuesSchema);
  return {
    'helm/traefik-ingress/values.schema.json': JSON.stringify(schema),
    'packages/library/src/values.ts': `// Written by \`npm run generate\` from packages/core/src/values/schema.ts.

/** The values of the chart \`traefik-ingress\`. */
export interface Values ${toTypeScript(schema)}`,
    'docs/values-reference.md': reference(schema),
  };
};
