export { describeChanges, describeUpgrade } from './message.js';
export { pin, type PinOptions, type PinResult } from './pin.js';
export { update, type UpdateOptions } from './update.js';
