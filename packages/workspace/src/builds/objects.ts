// The objects of a build: in outline for snapshots, and whole for the few readers that need that.
import { entriesAt, type Resource } from '@ws-shared/manifests';
import { UserError } from '@ws-shared/problems';
import { coveredByKey, noteVolatile, onceFor } from '../engine/reads.js';
import { digestOf } from '../files/content.js';
import type { Locator } from '../locate/locator.js';
import type { Repository } from '../repository.js';
import type { Rendered, UnitProblem } from '../sources/source.js';
import type { Unit } from '../unit.js';
import type { Builder, Recipe } from './builder.js';
import { checkedIn, objectsIn, type Checked } from './documents.js';
import { outlineOf, type Outline } from './outline.js';
import { crdsIn, findCrd } from './resources.js';
import { secretsCopied } from './secrets.js';
import { largeParts, oversized } from './sizes.js';

export interface Built extends Outline {
  problems: UnitProblem[];
  skipped?: string;
  /** The Secret values that the objects or the deployer's values repeat. */
  secrets: string[];
  /** One of its objects may be too large for client-side apply. */
  isLarge: boolean;
  /** A digest of its CRDs with their schemas. */
  crdDigest: string;
}

/** What units with one recipe share. Each has its own words for a failure. */
type Shared = Built & { hasFailed?: boolean };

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
  async outline(unit: Unit): Promise<Built> {
    const recipe = await this.builder.recipe(unit);
    const work = (): Promise<Shared> => this.outlineAnew(unit, recipe);
    const { hasFailed, ...built } = await (recipe.plan.isSettled
      ? work()
      : this.repo.engine.query('objects', recipe.key, work, { isBulky: true }));
    if (!hasFailed) return built;
    const rendered = await this.builder.render(unit, recipe);
    return { ...built, problems: 'problems' in rendered ? rendered.problems : [] };
  }

  /** A ConfigMap or Secret with its data. An encrypted one has `ENC[]` for each value. */
  async withData(unit: Unit, { kind, metadata }: Resource): Promise<Resource | undefined> {
    const recipe = await this.builder.recipe(unit);
    const { name, namespace } = metadata ?? {};
    return this.repo.engine.query('data', [recipe.key, kind, namespace, name], async () => {
      const named = (await this.whole(unit)).filter(
        (one) => one.kind === kind && one.metadata?.name === name,
      );
      const found = named.find((one) => one.metadata?.namespace === namespace) ?? named[0];
      if (kind === 'Secret' && recipe.plan.fetches) noteVolatile();
      return kind === 'Secret' && found?.sops ? withoutValues(found) : found;
    });
  }

  /** A CRD of the unit with its schemas. Undefined if its output is gone and cannot be built again. */
  crd(unit: Unit, crdDigest: string, name: string): Promise<Resource | undefined> {
    // An edit of the unit's other objects leaves its CRDs as they are, and all that was checked by them.
    return this.repo.engine.query('crd', [crdDigest, name], async () => {
      const crds = await coveredByKey(() => this.crds(unit));
      if (digestOf(crds) !== crdDigest) noteVolatile();
      return findCrd(crds, name);
    });
  }

  /** The objects of `outline`, in its order and whole but for the schemas of CRDs. Use it in a query. */
  readonly whole = onceFor(async (unit: Unit): Promise<Resource[]> => {
    const { plan } = await this.builder.recipe(unit);
    const rendered = await this.rendered(unit);
    return objectsIn(this.repo.engine, { plan, rendered, file: unit.path });
  });

  private readonly crds = onceFor(async (unit: Unit) => crdsIn(await this.rendered(unit)));

  private async rendered(unit: Unit): Promise<Rendered> {
    return this.builder.render(unit, await this.builder.recipe(unit));
  }

  /** The size of each object that is too large for client-side apply, by its id. */
  async oversized(unit: Unit): Promise<Record<string, number>> {
    const recipe = await this.builder.recipe(unit);
    return this.repo.engine.query('sizes', recipe.key, async () =>
      oversized(await this.rendered(unit)),
    );
  }

  private async outlineAnew(unit: Unit, recipe: Recipe): Promise<Shared> {
    const { repo, locator } = this;
    const { inputs } = recipe;
    const rendered = await this.builder.render(unit, recipe);
    let [objects, problems]: [Checked[], UnitProblem[]] = [[], []];
    try {
      objects = await checkedIn(repo.engine, { plan: recipe.plan, rendered, file: unit.path });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const file = inputs.kustomizations[0]?.file;
      problems = error.problems.map(({ message }) => ({ file, message: `its output ${message}` }));
    }
    const context = { repo, unit, inputs, locator };
    const outline = outlineOf(context, objects, rendered);
    const resources = objects.map(({ resource }) => resource);
    const secrets = secretsCopied(context, resources, [outline, unit.source]);
    if (secrets.length > 0 && recipe.plan.fetches) noteVolatile();
    return {
      ...outline,
      problems,
      secrets,
      crdDigest: digestOf(crdsIn(rendered)),
      isLarge: largeParts(rendered).length > 0,
      skipped: 'skipped' in rendered ? rendered.skipped : undefined,
      hasFailed: 'problems' in rendered && rendered.problems.length > 0,
    };
  }
}
