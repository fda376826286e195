// The part that needs no YAML parser, for modules that every command loads.
export { decodeText, looseText, MAX_FILE_BYTES, refuseIfTooLarge } from './decode.js';
export { entriesAt, field, listAt, textAt } from './fields.js';
export { isRecord, isResource, resourceId, type Resource } from './resource.js';
