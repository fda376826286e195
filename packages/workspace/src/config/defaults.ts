// What holds without `ws-shared.yaml`. It loads no schema or parser, since many repositories have none.
import type { EnvironmentValues } from '@ws-shared/core';
import { CONFIG_FILE, INGRESS_CHART, SUBMODULE_PATH } from '@ws-shared/layout';
import type * as z from 'zod';
import type { Config, Environment } from './model.js';
import type { environmentSchema } from './schema/config.js';

export const MISNAMED_FILE = 'ws-shared.yml';
export const CONFIG_FILES = [CONFIG_FILE, MISNAMED_FILE];
/** It says which keys the pinned chart knows. */
export const PINNED_SCHEMA = `${SUBMODULE_PATH}/helm/${INGRESS_CHART}/values.schema.json`;

const LOCAL_SUFFIX = '127.0.0.1.nip.io';

function withLocalDefaults(values: EnvironmentValues): EnvironmentValues {
  return {
    ...values,
    domains: {
      ...values.domains,
      localDomainSuffix: values.domains?.localDomainSuffix ?? LOCAL_SUFFIX,
    },
    tls: { ...values.tls, enabled: values.tls?.enabled ?? false },
  };
}

/** In the file's order, with the built-in `local` last. */
export function withDefaults(
  declared: Record<string, z.output<typeof environmentSchema> | null>,
): Environment[] {
  return Object.entries({ ...declared, local: declared.local }).map(([name, settings]) => {
    const values = settings?.values ?? {};
    return {
      ...settings,
      name,
      output: settings?.output ?? (settings?.namespaces ? `clusters/${name}` : undefined),
      values: name === 'local' ? withLocalDefaults(values) : values,
      builtIn: settings === undefined,
    };
  });
}

export function emptyConfig(): Config {
  return { environments: withDefaults({}), text: '' };
}
