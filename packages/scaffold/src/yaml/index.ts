export {
  appendIn,
  editText,
  parseFile,
  readValue,
  removeIn,
  removeWithParents,
  setIn,
  updateIn,
} from './edit.js';
export { detectLineEnd } from './style.js';
export { compact, emptyValues, leafFields, withValueAt } from './values.js';
