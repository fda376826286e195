export { overlayNeeds, type BuildOption } from './argocd.js';
export { Graph } from './graph.js';
export type { Inputs, Kustomization, Mention, Reference, Remote } from './model.js';
export { discover, ignoreMatcher, overlaysOf, type Discovery } from './roots.js';
