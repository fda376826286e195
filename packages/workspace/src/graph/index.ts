export { overlayNeeds, type BuildOption } from './argocd.js';
export { Graph, type Inputs } from './graph.js';
export type { Kustomization, Mention, Reference, Remote } from './model.js';
export { discover, ignoreMatcher, overlaysOf, type Discovery } from './roots.js';
