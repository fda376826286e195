export * from './files/index.js';
export { planInit, planWorkspace } from './init.js';
export {
  planEnvironment,
  planEnvironmentAndCluster,
  type EnvironmentRequest,
} from './environment/plan.js';
export { applyAndCommit } from './generate/commit.js';
export { planGenerate, type GeneratePlan } from './generate/plan.js';
export { planIngress, type IngressPlan } from './ingress/plan.js';
export type { IngressRequest } from './ingress/request.js';
export { planOverlay, type OverlayRequest } from './overlays/plan.js';
export { planEnvironmentCopy } from './environment/copy.js';
export { planRemoveEnvironment, type EnvironmentRemoval } from './environment/remove.js';
export type { EntryChoice } from './ingress/find.js';
export { planRemoveIngress } from './ingress/remove.js';
export { planRenameIngress, type RenameRequest } from './ingress/rename.js';
export { doubtfulOverlays } from './overlays/targets.js';
export { planShare } from './shared-list/share.js';
export { planDeployedIngress } from './ingress/destinations.js';
