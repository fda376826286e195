import type { Config } from '@ws-shared/workspace/config';
import type { FieldChange } from './model.js';

/** These keys of an environment say what `generate` writes, and not how it is checked. */
const GENERATED_FROM = ['values', 'namespaces', 'name', 'builtIn'];

/** Each setting by its path. An item of a list is a setting of its own, so that order does not count. */
function flattened(value: unknown, field: string): [string, unknown][] {
  if (value === null || value === undefined) return [];
  if (Array.isArray(value)) return value.map((item) => [field, item]);
  if (typeof value !== 'object') return [[field, value]];
  return Object.entries(value).flatMap(([key, child]) =>
    flattened(child, field ? `${field}.${key}` : key),
  );
}

function settingsOfChecks(config: Config): Map<string, [string, unknown]> {
  const environments = config.environments.map((environment): [string, object] => [
    environment.name,
    {
      ...Object.fromEntries(
        Object.entries(environment).filter(([key]) => !GENERATED_FROM.includes(key)),
      ),
      // The domains decide which routes count as public.
      values: { domains: environment.values.domains },
    },
  ]);
  const own = { ...config, text: null, version: null, charts: null };
  const all = flattened({ ...own, environments: Object.fromEntries(environments) }, '');
  return new Map(all.map((setting) => [JSON.stringify(setting), setting]));
}

/** What a change does to the settings that it is checked with. */
export function settingChanges(before: Config, after: Config): FieldChange[] {
  if (before.text === after.text) return [];
  const [old, now] = [settingsOfChecks(before), settingsOfChecks(after)];
  const gone = [...old].flatMap(([key, setting]) => (now.has(key) ? [] : [setting]));
  const written = [...now].flatMap(([key, [field, value]]): FieldChange | [] => {
    if (old.has(key)) return [];
    const index = gone.findIndex(([other]) => other === field);
    const [replaced] = index < 0 ? [] : gone.splice(index, 1);
    return { field, ...(replaced && { before: replaced[1] }), after: value };
  });
  return [...written, ...gone.map(([field, value]) => ({ field, before: value }))];
}
