export * from './files/index.js';
export { planInit, planWorkspace } from './init.js';
export { planEnvironment, type EnvironmentRequest } from './environment/plan.js';
export { applyAndCommit } from './generate/commit.js';
export { planGenerate, type GeneratePlan } from './generate/plan.js';
export { planIngress, type IngressPlan } from './ingress/plan.js';
export type { IngressRequest } from './ingress/request.js';
export { planOverlay, type OverlayRequest } from './overlays/plan.js';
