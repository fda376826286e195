import { execFile } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isRecord, parseYaml } from '@ws-shared/manifests';
import {
  commitAll,
  createRepo,
  createWorld,
  kustomizeBuild,
  readFiles,
  writeFiles,
  publish,
  type CliResult,
  type World,
} from '@ws-shared/testkit';

/** What users of one release rely on. */
export interface ReleaseRecord {
  /** A consumer that the release made. */
  files: Record<string, string>;
  /** What each of its kustomizations builds to. */
  built: Record<string, unknown[]>;
  /** The exit code and JSON fields of each command line. */
  json: Record<string, string[]>;
  /** Flags, rule ids, Nx targets, paths and keys. */
  names: Record<string, string[]>;
}

interface Schema {
  properties?: Record<string, Schema>;
  items?: Schema;
  additionalProperties?: Schema | boolean;
}

const unique = (names: string[]): string[] => [...new Set(names)].sort();

/** Such as `findings[].line:number`. The keys of a Kubernetes object are its own, not ours. */
function jsonFields(value: unknown, path = ''): string[] {
  if (Array.isArray(value))
    return [`${path}[]`, ...value.flatMap((item) => jsonFields(item, `${path}[]`))];
  if (!isRecord(value)) return [value === null ? path : `${path}:${typeof value}`, path];
  if ('apiVersion' in value) return [`${path}:resource`];
  // Its keys are the rules that happen to be counted.
  if (path === '.notChecked') return [path];
  return [path, ...Object.keys(value).flatMap((key) => jsonFields(value[key], `${path}.${key}`))];
}

function schemaKeys({ properties = {}, items, additionalProperties }: Schema, at = ''): string[] {
  return [
    ...Object.entries(properties).flatMap(([key, child]) => [
      `${at}.${key}`,
      ...schemaKeys(child, `${at}.${key}`),
    ]),
    ...(items ? schemaKeys(items, `${at}[]`) : []),
    ...(isRecord(additionalProperties) ? schemaKeys(additionalProperties, `${at}.*`) : []),
  ];
}

/** A built checkout of this project, seen from outside as its users see it. */
export class Product {
  constructor(private readonly folder: string) {}

  run(cwd: string, line: string, program = 'cli.js'): Promise<CliResult> {
    const args = [join(this.folder, 'dist', program), ...line.split(' ').filter(Boolean)];
    return new Promise((resolve) => {
      const child = execFile(process.execPath, args, { cwd }, (_, stdout, stderr) =>
        resolve({ exitCode: child.exitCode, stdout, stderr }),
      );
    });
  }

  /** The files, committed in a repository that pins this product's charts and components. */
  consumer(files: Record<string, string>): World {
    const world = createWorld((world) => {
      for (const path of ['helm', 'kustomize'])
        cpSync(join(this.folder, path), join(world.upstream, path), { recursive: true });
      publish(world, 'Start', {}, 'v1.0.0');
    });
    commitAll(world.root, 'Add the overlays', files);
    publish(world, 'Describe the charts', { 'README.md': 'Charts\n' }, 'v1.1.0');
    return world;
  }

  async json(world: World, steps: readonly string[]): Promise<ReleaseRecord['json']> {
    const fields: ReleaseRecord['json'] = {};
    const observe = async (name: string, cwd: string, line = name): Promise<void> => {
      const { exitCode, stdout, stderr } = await this.run(cwd, `${line} --json`);
      if (stdout === '') throw new Error(`ws-shared ${line} printed no JSON: ${stderr}`);
      fields[name] = [`exit=${exitCode}`, ...unique(jsonFields(JSON.parse(stdout)))];
    };
    for (const step of steps) {
      if (step.startsWith('dev commit')) writeFiles(world.shared, { 'README.md': 'Edited\n' });
      await observe(step, world.root);
    }
    await observe('setup', createRepo(), `setup ${world.remote} --no-validate`);
    const charts = Object.entries(readFiles(world.upstream))
      .filter(([path]) => path.endsWith('/Chart.yaml'))
      .map(([path, text]) => [path, text.replace(/^(version|appVersion):.*/gm, '$1: 1.2.0')]);
    publish(world, 'Release', Object.fromEntries(charts));
    await observe('tag', world.upstream, 'tag 1.2.0 --dry-run');
    return fields;
  }

  async names(consumer: string): Promise<ReleaseRecord['names']> {
    const manifest = this.readJson<Record<'bin' | 'exports', object>>('package.json');
    const schemas = this.filesUnder('dist/nx/generators', 'dist/nx/executors', 'helm', 'schemas');
    const sarif = JSON.parse((await this.run(consumer, 'validate --format sarif')).stdout) as {
      runs: [{ tool: { driver: { rules: { id: string }[] } } }];
    };
    const rules = sarif.runs[0].tool.driver.rules.map(({ id }) => id);
    const webhookRules = this.read('helm/ingress-guard/rule-ids.json').match(/[\w-]+/g) ?? [];
    return {
      ...(await this.flags('cli.js')),
      ...(await this.flags('webhook.mjs')),
      ...Object.fromEntries(
        schemas
          .filter((path) => /^dist.*\.json$|\.schema\.json$/.test(path))
          .map((path) => [path, schemaKeys(this.readJson(path))]),
      ),
      package: [...Object.keys(manifest.bin), ...Object.keys(manifest.exports)],
      rules: unique(rules),
      'webhook rules': unique(webhookRules),
      'nx targets': await this.nxTargets(consumer),
      tasks: this.read('Taskfile.yaml').match(/(?<=^ {2})[a-z][\w:-]*(?=:$)/gm) ?? [],
      paths: this.filesUnder('helm', 'helm-plugin', 'kustomize', 'schemas', '.kiro').filter(
        (path) => /\/(Chart|kustomization|plugin)\.yaml$|^(schemas|\.kiro)\/.*\./.test(path),
      ),
    };
  }

  private read(path: string): string {
    return readFileSync(join(this.folder, path), 'utf8');
  }

  private readJson<Value>(path: string): Value {
    return JSON.parse(this.read(path)) as Value;
  }

  private filesUnder(...folders: string[]): string[] {
    return folders.flatMap((folder) =>
      readdirSync(join(this.folder, folder), { recursive: true, encoding: 'utf8' })
        .map((path) => posix.join(folder, path))
        .sort(),
    );
  }

  /** Each flag with whether it takes a value, and each of its choices, from the help. */
  private async flags(program: string, command = ''): Promise<ReleaseRecord['names']> {
    const { stdout } = await this.run(this.folder, `${command} --help`, program);
    const options = stdout.replace(/\n {3,}/g, ' ').match(/^ {2}-.*/gm) ?? [];
    const flags = options.flatMap((line) => {
      const [term = ''] = line.trim().split(/ {2,}/);
      const names = term.match(/(?<=^| )-[\w-]+/g) ?? [];
      const choices = /choices: (.*?)(, default|\))/.exec(line)?.[1]?.match(/[\w-]+/g) ?? [];
      return [
        ...names.map((name) => (term.includes('<') ? `${name}=` : name)),
        ...choices.map((choice) => `${names.at(-1)}=${choice}`),
      ];
    });
    const all = { [`${program} ${command}`.trim()]: flags };
    if (!stdout.includes('[options] [command]')) return all;
    for (const name of stdout.match(/(?<=^ {2})(?!help|ws-shared)[a-z][a-z-]*(?= )/gm) ?? [])
      Object.assign(all, await this.flags(program, `${command} ${name}`.trim()));
    return all;
  }

  private async nxTargets(workspaceRoot: string): Promise<string[]> {
    type Projects = Record<string, { name: string; targets?: object }>;
    const { createNodes } = (await import(
      pathToFileURL(join(this.folder, 'dist/nx/plugin.js')).href
    )) as { createNodes: [string, (...args: unknown[]) => [string, { projects: Projects }][]] };
    const files = Object.keys(consumerFiles(workspaceRoot)).filter(isKustomization);
    return (await createNodes[1](files, {}, { workspaceRoot }))
      .flatMap(([, { projects }]) => Object.values(projects))
      .flatMap(({ name, targets = {} }) => [
        name,
        ...Object.keys(targets).map((key) => `${name}:${key}`),
      ]);
  }
}

const isKustomization = (path: string): boolean => path.endsWith('/kustomization.yaml');

export function consumerFiles(root: string): Record<string, string> {
  const files = Object.entries(readFiles(root));
  return Object.fromEntries(files.filter(([path]) => !/^(libs\/|\.gitmodules)/.test(path)));
}

export function buildAll(root: string): ReleaseRecord['built'] {
  const folders = Object.keys(consumerFiles(root)).filter(isKustomization).map(posix.dirname);
  return Object.fromEntries(
    folders
      .filter((folder) => !folder.endsWith('/base'))
      .map((folder) => [folder, parseYaml(kustomizeBuild(join(root, folder)), folder)]),
  );
}
