import { section } from '@ws-shared/core/checking';
import * as z from 'zod';

export const validateSchema = section({
  ignore: z.array(z.string().min(1)).describe('Globs of folders that are not validated.'),
  roots: z
    .array(z.string().min(1))
    .describe(
      'Globs of files and folders whose deployers are applied by hand, although their names or places suggest otherwise.',
    ),
  rules: z.record(z.string(), z.enum(['error', 'warning', 'off'])).describe('Severity by rule.'),
  undeployed: z
    .enum(['warning', 'error'])
    .describe(
      'With `error`, findings in units that nothing here deploys keep their severity. Default: `warning`.',
    ),
  timeout: z
    .number()
    .positive()
    .max(86_400)
    .describe('The seconds that one build may take. Default: 120.'),
  loadRestrictor: z
    .enum(['LoadRestrictionsNone', 'LoadRestrictionsRootOnly'])
    .describe("kustomize's `--load-restrictor`. Default: `LoadRestrictionsNone`."),
  execPlugins: z
    .boolean()
    .describe(
      'Run the plugins that kustomizations name. By default, what a plugin would make is not checked.',
    ),
});

const narrowing = (description: string): z.ZodOptional<z.ZodString> =>
  // An empty or null value is refused, since it would widen the entry to every finding of its rule.
  z.string().min(1).optional().describe(description);

export const acceptSchema = z
  .array(
    z.strictObject({
      rule: z.string().min(1).describe('A rule, or a value of `--fail-on`.'),
      reason: z.string().regex(/\S/, 'must say why').describe('Why the finding may stay.'),
      resource: narrowing('Such as `Ingress/shop/web`. `*` matches any text.'),
      file: narrowing("The finding's file, or a folder above it. `*` matches any text."),
      host: narrowing('The host that the finding is about. `*` matches any text.'),
      environment: narrowing("The name of the finding's environment."),
      until: z.iso
        .date('must be a day, such as 2027-03-31')
        .optional()
        .describe('The last day on which it holds, in UTC.'),
    }),
  )
  .describe('Findings that are listed with their reason, and do not fail a run.');

const ignoredChange = section({
  resource: z.string().min(1).describe('Such as `ConfigMap/monitoring/dashboard-*`. Default: all.'),
  field: z.string().min(1).describe('Default: the whole resource.'),
});

export const diffSchema = section({
  ignore: z
    .array(z.union([z.string().min(1), ignoredChange]))
    .describe(
      'Fields that `diff` does not show, spelt as it prints them. `*` stands for any text.',
    ),
});
