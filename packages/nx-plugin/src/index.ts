import type {
  CreateDependencies,
  CreateNodes,
  CreateNodesResultArray,
  DependencyType,
  PreTasksExecution,
} from '@nx/devkit';
import { MissingProgram } from '@ws-shared/system';
import { openWorkspace, type Workspace } from '@ws-shared/workspace';
import { BASE_VARIABLE, baseOf, mergeBase } from './base.js';
import { adaptToOlderNx, nxMajor, READS_IGNORED_FILES } from './nx-version.js';
import { CHANGE_PROJECT, INCLUDES, inferProjects } from './projects/projects.js';

export const name = 'ws-shared/plugin';

/** Following deployers builds the overlays that hold them. Nx's other projects must work without. */
async function open(root: string): Promise<Workspace> {
  try {
    return await openWorkspace(root, { offline: true });
  } catch (error) {
    if (!(error instanceof MissingProgram)) throw error;
    console.warn(`ws-shared: deployers were not followed, since ${error.problems[0]?.message}`);
    return openWorkspace(root, { offline: true, followDeployers: false });
  }
}

export const createNodes: CreateNodes = [
  '**/{*.yaml,*.yml,Kustomization}',
  async (files, _options, { workspaceRoot }): Promise<CreateNodesResultArray> => {
    const major = nxMajor(workspaceRoot);
    const projects = await inferProjects(await open(workspaceRoot), files);
    if (major < READS_IGNORED_FILES) {
      await adaptToOlderNx(
        workspaceRoot,
        projects.map(([, project]) => project),
        new Set(files),
      );
    }
    if (files[0] !== undefined) projects.push([files[0], CHANGE_PROJECT]);
    return projects.map(([file, project]) => [file, { projects: { [project.root]: project } }]);
  },
];

/** The name that Nx 21 looks for. */
export const createNodesV2 = createNodes;

/** Nx passes the variables that are set here on to its hasher and its tasks. */
export const preTasksExecution: PreTasksExecution = async (_options, context) => {
  const ref = baseOf(context.argv, context.nxJsonConfiguration);
  // A ref without a merge base goes on as it is, so that `validate` refuses it and says why.
  process.env[BASE_VARIABLE] = ref ? ((await mergeBase(context.workspaceRoot, ref)) ?? ref) : '';
};

// Spelt out so that the plugin loads nothing of Nx's.
const IMPLICIT = 'implicit' as DependencyType.implicit;

/** Projects are matched by folder, because a project.json may have renamed one. */
export const createDependencies: CreateDependencies = (_options, { projects }) => {
  const names = new Map(Object.entries(projects).map(([name, { root }]) => [root, name]));
  return Object.entries(projects).flatMap(([source, { metadata }]) =>
    ((metadata?.[INCLUDES] ?? []) as string[]).flatMap((folder) => {
      const target = names.get(folder);
      return target === undefined || target === source ? [] : [{ source, target, type: IMPLICIT }];
    }),
  );
};
