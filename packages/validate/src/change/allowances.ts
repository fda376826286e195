// The settings that widen what a build may read or run. Under `--base`, a branch cannot grant them to itself.
import { CONFIG_FILE, isWithin } from '@ws-shared/layout';
import { UserError } from '@ws-shared/problems';
import {
  checkoutFolder,
  checkoutPlaces,
  Engine,
  readSettings,
  type Edits,
  type WorkspaceOptions,
} from '@ws-shared/workspace';

/** The options with settings that allow no more than the base's do, and a notice of each that was held back. */
export async function allowedByBase<Options extends WorkspaceOptions>(
  root: string,
  base: { edits: Edits } | undefined,
  options: Options,
): Promise<{ options: Options; notices: string[] }> {
  if (base === undefined) return { options, notices: [] };
  const engine = options.engine ?? Engine.open(root, options);
  const own = options.config ?? (await readSettings(engine));
  const outside = [...checkoutPlaces(engine, own)].filter(([, place]) => !isWithin(place, '.'));
  const asksForPlugins = own.validate?.execPlugins === true && options.plugins !== false;
  if (outside.length === 0 && !asksForPlugins)
    return { options: { ...options, engine }, notices: [] };

  const earlier = engine.withEdits(base.edits);
  const former = await readSettings(earlier).catch((error: unknown) => {
    if (error instanceof UserError) return undefined;
    throw error;
  });
  const known = new Set(former ? checkoutPlaces(earlier, former).values() : []);
  const added = outside.filter(([, place]) => !known.has(place)).map(([folder]) => folder);
  const addsPlugins = asksForPlugins && former?.validate?.execPlugins !== true;
  const repositories = own.repositories?.map((one) =>
    added.includes(checkoutFolder(one.path)) ? { url: one.url, external: true } : one,
  );
  return {
    options: {
      ...options,
      engine,
      config: { ...own, repositories },
      ...(addsPlugins && { plugins: false }),
    },
    notices: [
      ...(addsPlugins ? ['no plugin is run, since validate.execPlugins is not set'] : []),
      ...added.map((folder) => `the checkout ${folder} is not read, since it is not mapped`),
    ].map((notice) => `${notice} in the base's ${CONFIG_FILE}`),
  };
}
