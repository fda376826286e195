import type { Command } from 'commander';

/** A command's line in the help. Its code is loaded only when it is asked for. */
interface CommandEntry {
  name: string;
  summary: string;
  load: () => Promise<{ configure: (command: Command) => void }>;
}

/** Every command, under its heading in the help. */
export const COMMANDS: Record<string, CommandEntry[]> = {
  'Describe ingresses:': [
    {
      name: 'init',
      summary: 'create ws-shared.yaml and register the Nx plugin',
      load: () => import('./scaffold/init.js'),
    },
    {
      name: 'add',
      summary: 'add an ingress, an overlay or an environment',
      load: () => import('./scaffold/add.js'),
    },
    {
      name: 'rename',
      summary: 'rename an ingress with its Service and its host',
      load: () => import('./scaffold/rename.js'),
    },
    {
      name: 'remove',
      summary: 'remove an ingress or an environment',
      load: () => import('./scaffold/remove.js'),
    },
    {
      name: 'share',
      summary: 'give an application one list of ingresses for all its environments',
      load: () => import('./scaffold/share.js'),
    },
    {
      name: 'generate',
      summary: 'rewrite all that derives from ws-shared.yaml',
      load: () => import('./scaffold/generate.js'),
    },
    {
      name: 'render',
      summary: 'print the resources that chart values give, without helm',
      load: () => import('./render/render.js'),
    },
    {
      name: 'migrate',
      summary: 'convert hand-written Ingresses, keeping the output',
      load: () => import('./migration/migrate.js'),
    },
    {
      name: 'transform',
      summary: 'complete the managed Ingresses of a YAML stream',
      load: () => import('./migration/transform.js'),
    },
    {
      name: 'certs',
      summary: "make a local CA and TLS Secrets for an environment's hosts",
      load: () => import('./routing/certs.js'),
    },
  ],
  'Check before you merge:': [
    {
      name: 'validate',
      summary: 'find what would not sync, take a site down or lose data',
      load: () => import('./checks/validate.js'),
    },
    {
      name: 'explain',
      summary: "print a rule's page: what goes wrong, and how to mend it",
      load: () => import('./checks/explain.js'),
    },
    {
      name: 'affected',
      summary: 'list the units that a change reaches, and why',
      load: () => import('./checks/affected.js'),
    },
    {
      name: 'diff',
      summary: 'show what a branch, or a pin not yet made, does to routes and resources',
      load: () => import('./comparison/diff.js'),
    },
    {
      name: 'build',
      summary: 'print the objects that a cluster gets, without its Secrets',
      load: () => import('./checks/build.js'),
    },
    {
      name: 'routes',
      summary: 'list every URL with its backend, exposure and TLS',
      load: () => import('./routing/routes.js'),
    },
    {
      name: 'route',
      summary: 'tell which backend gets a request, and why',
      load: () => import('./routing/route.js'),
    },
  ],
  'Manage the shared version:': [
    {
      name: 'setup',
      summary: 'add workspace-shared to this repository as a submodule',
      load: () => import('./versions/setup.js'),
    },
    {
      name: 'pin',
      summary: 'move to a version, if it breaks no unit, and commit that',
      load: () => import('./versions/pin.js'),
    },
    {
      name: 'update',
      summary: 'move to the newest release of this major, or along the default branch',
      load: () => import('./versions/update.js'),
    },
    {
      name: 'status',
      summary: 'show what is pinned, checked out and available',
      load: () => import('./versions/status.js'),
    },
    {
      name: 'list-versions',
      summary: 'list the releases, newest first',
      load: () => import('./versions/list-versions.js'),
    },
    {
      name: 'dev',
      summary: 'test, commit and push changes made in the submodule',
      load: () => import('./versions/dev.js'),
    },
    {
      name: 'sync',
      summary: 'push the submodule and print the command for other consumers',
      load: () => import('./versions/sync.js'),
    },
    {
      name: 'release',
      summary: 'turn the shared edits and changesets into a checked, tagged release',
      load: () => import('./versions/release.js'),
    },
    {
      name: 'tag',
      summary: 'release workspace-shared: make and push an annotated tag',
      load: () => import('./versions/tag.js'),
    },
    {
      name: 'doctor',
      summary: 'check the tools and the submodule, and show what Argo CD needs',
      load: () => import('./versions/doctor.js'),
    },
  ],
};
