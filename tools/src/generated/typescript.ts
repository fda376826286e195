import type { JsonSchema } from './json-schema.js';

function objectType({ properties, required, additionalProperties }: JsonSchema): string {
  const fields = Object.entries((properties ?? {}) as Record<string, JsonSchema>);
  if (fields.length === 0)
    return `Record<string, ${toTypeScript((additionalProperties ?? {}) as JsonSchema)}>`;
  const lines = fields.map(([key, field]) => {
    const comment = field.description
      ? `/** ${field.description.replaceAll('*/', '*\\/')} */\n`
      : '';
    return `${comment}${key}${required?.includes(key) ? '' : '?'}: ${toTypeScript(field)};`;
  });
  return `{\n${lines.join('\n')}\n}`;
}

/** The type of a schema from `toJsonSchema`, whose unions are lists of types. */
export function toTypeScript(schema: JsonSchema): string {
  if (schema.enum) return schema.enum.map((choice) => JSON.stringify(choice)).join(' | ');
  return [schema.type ?? 'unknown']
    .flat()
    .map((type) => {
      if (type === 'object') return objectType(schema);
      if (type === 'array') return `readonly (${toTypeScript(schema.items as JsonSchema)})[]`;
      return type === 'integer' ? 'number' : type;
    })
    .join(' | ');
}
