export type { PinCheck } from './pinning/apply.js';
export { resolvePin } from './pinning/pin.js';
export { sharedCheckout } from './repository/checkout.js';
export { committedPin, declaredUrl, differsFromPin, stagedPin } from './repository/gitlink.js';
export { recover, type Context } from './repository/job.js';
export { askRemote } from './repository/remotes.js';
