import { dnsLabel, renderValues, valuesSchema } from '@ws-shared/core';
import { check } from '@ws-shared/core/checking';
import { managedSettings, transformWithMiddlewares } from '@ws-shared/core/transform';
import { resourceId } from '@ws-shared/manifests';
import { Refusal, UsageError } from '@ws-shared/problems';
import type { Problem, Report, Resource, ValidateOptions } from './results.js';
import type { Values } from './values.js';

export type {
  Finding,
  OverlayResult,
  Problem,
  Report,
  Resource,
  ValidateOptions,
  Verdict,
} from './results.js';
export type { Values } from './values.js';

export interface RenderOptions {
  /** The release's namespace. Default: `default`. */
  namespace?: string;
  /** Told of values that are allowed but are likely a mistake. */
  onWarning?: (warning: Problem) => void;
}

/** The resources that the chart `traefik-ingress` makes. Throws an error with `problems`. */
export function render(values: Values, options: RenderOptions = {}): Resource[] {
  const { namespace = 'default', onWarning } = options;
  if (!dnsLabel.safeParse(namespace).success) {
    throw new UsageError({
      message: `${JSON.stringify(namespace)} is not a namespace's name`,
      fix: 'Use at most 63 lower-case letters, digits and inner hyphens.',
    });
  }
  const { resources, problems, warnings } = renderValues(values, { namespace });
  if (problems.length > 0) throw new Refusal(problems);
  for (const warning of warnings) onWarning?.(warning);
  return resources;
}

/**
 * Completes the managed Ingresses with an environment's values, each followed by the Middlewares
 * of its allow-list and single sign-on. Other resources are returned as
 * they are, and none is changed in place. Throws an error with `problems`.
 */
export function transform(resources: readonly Resource[], values: Values): Resource[] {
  const checked = check(valuesSchema, values ?? {});
  if (checked.problems) throw new Refusal(checked.problems);
  const settings = managedSettings(checked.value);
  if (!settings) {
    throw new Refusal({
      path: ['domains', 'localDomainSuffix'],
      message: 'is required to complete the hosts of managed Ingresses',
      fix: 'Set it to the suffix of internal hosts, such as lab.local.example.com.',
    });
  }
  const results = resources.map((resource) =>
    transformWithMiddlewares(resource, settings, { values: checked.value }),
  );
  const problems = results.flatMap(({ resource, problems }, index) =>
    problems.map(({ path = [], message, fix }) => ({
      path: [index, ...path],
      message: `${message} (${resourceId(resource)})`,
      fix,
    })),
  );
  if (problems.length > 0) throw new Refusal(problems);
  return results.flatMap(({ resource, middlewares }) => [resource, ...middlewares]);
}

/** Checks the repository that holds `folder`. Findings are in the report; bad input rejects. */
export async function validate(folder = '.', options: ValidateOptions = {}): Promise<Report> {
  // Loaded here, so that `render` and `transform` cost no git code.
  const { validateRepository } = await import('./validate.js');
  return validateRepository(folder, options);
}
