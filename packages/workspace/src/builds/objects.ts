// The objects of a build: in outline for snapshots, and whole for the few readers that need that.
import { entriesAt, type Resource } from '@ws-shared/manifests';
import { UserError } from '@ws-shared/problems';
import { noteVolatile, onceFor } from '../engine/reads.js';
import type { Locator } from '../locate/locator.js';
import type { Repository } from '../repository.js';
import type { Rendered, UnitProblem } from '../sources/source.js';
import type { Unit } from '../unit.js';
import type { Builder, Recipe } from './builder.js';
import { outlineOf, type Outline } from './outline.js';
import { crdTexts, findCrd, outlineResources } from './resources.js';
import { secretsCopied } from './secrets.js';
import { largeParts, oversized } from './sizes.js';

export interface Built extends Outline {
  problems: UnitProblem[];
  skipped?: string;
  /** The Secret values that the objects or the deployer's values repeat. */
  secrets: string[];
  /** One of its objects may be too large for client-side apply. */
  isLarge: boolean;
}

/** What units with one recipe share. Each has its own words for a failure. */
type Shared = Built & { hasFailed?: boolean };

/** Every object of an output, whole but for the schemas of CRDs. */
const resourcesIn = onceFor((rendered: Rendered): Resource[] => {
  if ('text' in rendered) return outlineResources(rendered.text, 'the output');
  return 'resources' in rendered ? rendered.resources : [];
});

function withoutValues(secret: Resource): Resource {
  const blanked = ['data', 'stringData']
    .filter((key) => key in secret)
    .map(
      (key) =>
        [key, Object.fromEntries(entriesAt(secret, key).map(([name]) => [name, 'ENC[]']))] as const,
    );
  return { ...secret, ...Object.fromEntries(blanked), sops: {} };
}

export class BuiltObjects {
  constructor(
    private readonly repo: Repository,
    private readonly builder: Builder,
    private readonly locator: Locator,
  ) {}

  /** What snapshots need of the unit's output. */
  readonly outline = onceFor(async (unit: Unit): Promise<Built> => {
    const recipe = await this.builder.recipe(unit);
    const work = (): Promise<Shared> => this.outlineAnew(unit, recipe);
    const { hasFailed, ...built } = await (recipe.plan.isSettled
      ? work()
      : this.repo.engine.query('objects', recipe.key, work));
    if (!hasFailed) return built;
    const rendered = await this.builder.render(unit, recipe);
    return { ...built, problems: 'problems' in rendered ? rendered.problems : [] };
  });

  /** A ConfigMap or Secret with its data. An encrypted one has `ENC[]` for each value. */
  async withData(unit: Unit, { kind, metadata }: Resource): Promise<Resource | undefined> {
    const recipe = await this.builder.recipe(unit);
    const { name, namespace } = metadata ?? {};
    return this.repo.engine.query('data', [recipe.key, kind, namespace, name], async () => {
      const named = resourcesIn(await this.builder.render(unit, recipe)).filter(
        (one) => one.kind === kind && one.metadata?.name === name,
      );
      const found = named.find((one) => one.metadata?.namespace === namespace) ?? named[0];
      if (kind === 'Secret' && recipe.plan.fetches) noteVolatile();
      return kind === 'Secret' && found?.sops ? withoutValues(found) : found;
    });
  }

  /** A CRD of the unit with its schemas. Undefined if its output is gone and cannot be built again. */
  async crd(unit: Unit, name: string): Promise<Resource | undefined> {
    const recipe = await this.builder.recipe(unit);
    return this.repo.engine.query('crd', [recipe.key, name], async () => {
      const rendered = await this.builder.render(unit, recipe);
      return findCrd('text' in rendered ? crdTexts(rendered.text) : resourcesIn(rendered), name);
    });
  }

  /** The objects of `outline`, in its order and whole but for the schemas of CRDs. Use it in a query. */
  async whole(unit: Unit): Promise<Resource[]> {
    return resourcesIn(await this.builder.render(unit, await this.builder.recipe(unit)));
  }

  /** The size of each object that is too large for client-side apply, by its id. */
  async oversized(unit: Unit): Promise<Record<string, number>> {
    const recipe = await this.builder.recipe(unit);
    return this.repo.engine.query('sizes', recipe.key, async () =>
      oversized(await this.builder.render(unit, recipe)),
    );
  }

  private async outlineAnew(unit: Unit, recipe: Recipe): Promise<Shared> {
    const { repo, locator } = this;
    const { inputs } = recipe;
    const rendered = await this.builder.render(unit, recipe);
    let [resources, problems]: [Resource[], UnitProblem[]] = [[], []];
    try {
      resources =
        'text' in rendered ? outlineResources(rendered.text, unit.path) : resourcesIn(rendered);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const file = inputs.kustomizations[0]?.file;
      problems = error.problems.map(({ message }) => ({ file, message: `its output ${message}` }));
    }
    const context = { repo, unit, inputs, locator };
    const outline = await outlineOf(context, resources, rendered);
    const secrets = secretsCopied(context, resources, [outline, unit.source]);
    if (secrets.length > 0 && recipe.plan.fetches) noteVolatile();
    return {
      ...outline,
      problems,
      secrets,
      isLarge: largeParts(rendered).length > 0,
      skipped: 'skipped' in rendered ? rendered.skipped : undefined,
      hasFailed: 'problems' in rendered && rendered.problems.length > 0,
    };
  }
}
