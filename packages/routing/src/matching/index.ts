// Apart from the model, because only matching needs the regular expression engine.
export { answer, SEMANTICS, type Answer, type Question, type Semantics } from './answer.js';
export { describeOutcome, hostPrecision } from './decision.js';
export { unmetExpectations } from './expectations.js';
export { requestFor } from './request.js';
export { nearestHost } from './nearest-host.js';
