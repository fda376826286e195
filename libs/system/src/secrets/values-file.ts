import { parseYaml } from '@ws-shared/manifests';
import { UserError } from '@ws-shared/problems';

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** Every text in a Secret's value, if that is YAML. */
export function textsInYaml(value: string): string[] {
  try {
    return textsIn(parseYaml(value, 'a Secret'));
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}
