export {
  loadConfig,
  parseConfig,
  pinnedChartKeys,
  refuseMisnamedConfig,
  type Config,
  type Environment,
} from './config.js';
export { environmentNamed, environmentOf } from './environments.js';
export { configSchema } from './schema/config.js';
