// The middlewares that Traefik's file provider defines.
import { entriesAt, parseYamlValue } from '@ws-shared/manifests';
import { UserError } from '@ws-shared/problems';
import type { Traefik } from '../traefik/traefik.js';

/**
 * Reads the middlewares from the file provider's files. Gives nothing if any file is missing, is a
 * template or does not parse.
 */
export function fileMiddlewares(
  texts: readonly (string | undefined)[],
): Traefik['fileMiddlewares'] {
  if (texts.length === 0 || texts.some((text) => !text || /\{\{|\$\{[A-Z]/.test(text)))
    return undefined;
  try {
    return Object.fromEntries(
      texts.flatMap((text) => entriesAt(parseYamlValue(text ?? '', 'file'), 'http', 'middlewares')),
    );
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
