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
      'With `error`, findings in overlays that nothing here deploys keep their severity. Default: `warning`.',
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
    .describe('Run the plugins that overlays name. Default: such overlays are skipped.'),
});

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
