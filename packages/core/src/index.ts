export {
  environmentValuesSchema,
  valuesSchema,
  type Entry,
  type EnvironmentValues,
  type MetadataValue,
  type Values,
} from './values/schema.js';
export { renderValues, traceValues, type Rendered, type TracedResource } from './render/index.js';
export { TLS_MODES } from './render/guards/protection.js';
export { mergeValues } from './values/merge.js';
export { dnsLabel, labelValue, metadataKey, objectName } from './values/names.js';
