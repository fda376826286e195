export { loadConfig, parseConfig, pinnedChartKeys, refuseMisnamedConfig } from './config.js';
export { emptyConfig } from './defaults.js';
export { environmentNamed, environmentOf } from './environments.js';
export type { Config, Environment } from './model.js';
export { configSchema } from './schema/config.js';
