export { describeOutcome, hostPrecision } from './decision.js';
export { unmetExpectations } from './expectations.js';
export { redirectLoops } from './loops.js';
export { lostUrls, type LostUrl } from './lost-urls.js';
export { hasNginxPattern } from './samples.js';
export { nearestHost } from './nearest-host.js';
export { requestFor, requestUrl, type Request } from './request.js';
export { describeResponse, describeTrace } from './outcomes.js';
export { entrypointNames } from './arrival.js';
export { simulate } from './simulate.js';
export {
  SEMANTICS,
  type Course,
  type Decision,
  type Response,
  type Semantics,
  type SimulationOptions,
  type Step,
  type Trace,
} from './trace.js';
export { unseenHosts, type UnseenHost } from './unseen-hosts.js';
