import { dnsLabel } from '@ws-shared/core';
import { check } from '@ws-shared/core/checking';
import { isWithin } from '@ws-shared/layout';
import { textAt } from '@ws-shared/manifests';
import { Refusal, UsageError } from '@ws-shared/problems';
import { Draft, tidyPath, type FileTree, type Plan } from '../files/index.js';
import { setIn } from '../yaml/index.js';
import { useComponent } from './component.js';
import { addPath, ensureKustomization, kustomizationFiles, startOverlay } from './kustomization.js';
import { chosenOverlays, type OverlayChoice } from './targets.js';
import { useChart } from './use-chart.js';

export interface OverlayRequest extends OverlayChoice {
  /** Default: the `base` beside the `overlays` folder, if there is one. */
  bases?: readonly string[];
  namespace?: string;
  /** Use the ingress-management component in place of the chart. */
  component?: boolean;
}

function addBase(draft: Draft, folder: string, base: string): void {
  const fix = 'Name the folder of the kustomization that the overlay builds on.';
  if (isWithin(base, '..') || kustomizationFiles(draft, base).length === 0) {
    throw new UsageError({ file: base, message: 'is not a kustomization of this repository', fix });
  }
  if (isWithin(folder, base)) {
    const message = `holds ${folder}, and kustomize takes that for a cycle`;
    throw new UsageError({ file: base, message, fix: 'Move the base into a folder of its own.' });
  }
  addPath(draft, folder, 'resources', base);
}

function setNamespace(draft: Draft, folder: string, namespace: string): void {
  const { problems } = check(dnsLabel, namespace);
  if (problems)
    throw new UsageError(problems.map((problem) => ({ ...problem, file: '--namespace' })));
  const { file, content } = ensureKustomization(draft, folder);
  const present = textAt(content, 'namespace') ?? namespace;
  if (present !== namespace) {
    const fix = 'Leave out --namespace, or change it there by hand.';
    throw new Refusal({ file, message: `already has the namespace "${present}"`, fix });
  }
  setIn(draft, file, ['namespace'], namespace);
}

/** Overlays that are ready for ingresses, through the chart or the component. */
export function planOverlay(tree: FileTree, request: OverlayRequest): Plan {
  const draft = new Draft(tree);
  const { bases = [], namespace, component } = request;
  for (const { folder, environment } of chosenOverlays(draft, request)) {
    startOverlay(draft, folder, bases.length === 0);
    for (const base of bases) addBase(draft, folder, tidyPath(base));
    if (namespace !== undefined) setNamespace(draft, folder, namespace);
    if (component) useComponent(draft, folder, { environment });
    else useChart(draft, folder, environment);
  }
  return draft.plan();
}
