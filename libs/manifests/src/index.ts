export { annotationOf, entriesAt, field, listAt, textAt } from './fields.js';
export {
  MAX_DEPTH,
  parseYaml,
  parseYamlValue,
  splitDocuments,
  withoutByteOrderMarks,
  type Dialect,
} from './parse.js';
export { decodeText, MAX_FILE_BYTES, refuseIfTooLarge } from './decode.js';
export { globPattern } from './glob.js';
export { isRecord, isResource, resourceId, type Resource } from './resource.js';
export { matchesSelector } from './selector.js';
export { toYaml, toYamlStream } from './write.js';
