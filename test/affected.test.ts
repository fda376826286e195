import { tempDir } from '@ws-shared/testkit';
import { beforeAll, expect, test, vi } from 'vitest';
import { projectFiles, read, relativeImports } from './files.js';

let graph, selectTasks, checkFilesAreInputs;

// The `nx` program would build the graph again for each question, so Nx is called as a library.
beforeAll(async () => {
  vi.stubEnv('NX_WORKSPACE_DATA_DIRECTORY', tempDir());
  vi.stubEnv('NX_ISOLATE_PLUGINS', 'false');
  const { createProjectGraphAsync } = await import('nx/src/devkit-exports');
  const { readNxJson } = await import('nx/src/config/nx-json');
  const { calculateFileChanges } = await import('nx/src/project-graph/file-utils');
  const { computeAffectedTasks } = await import('nx/src/project-graph/affected/affected-tasks');
  ({ checkFilesAreInputs } = await import('nx/src/devkit-internals'));
  graph = await createProjectGraphAsync();
  selectTasks = async (file, target) => {
    const { affectedTaskIds } = await computeAffectedTasks({
      projectGraph: graph,
      nxJson: readNxJson(),
      targets: [target],
      touchedFiles: calculateFileChanges([file]),
    });
    return [...affectedTaskIds].filter((id) => id.endsWith(`:${target}`));
  };
});

test('the contributor docs say how many tasks an edit runs', async () => {
  const rows = [
    ...read('docs/contributing.md').matchAll(/^\| `(\S+)` +\| +(\d+) \| +(\d+) \| +(\d+) \|$/gm),
  ];
  expect(rows).not.toEqual([]);
  for (const [, file, ...stated] of rows) {
    expect(projectFiles(file)).toEqual([file]);
    const counted = [];
    for (const target of ['test', 'lint', 'typecheck']) {
      const tasks = await selectTasks(file, target);
      counted.push(tasks.filter((id) => id !== 'ws-shared:test').length);
    }
    expect.soft(counted, file).toEqual(stated.map(Number));
  }
});

/** A file that each function of the testkit reads. */
const READ_BY = {
  copyShared: 'helm/traefik-ingress/Chart.yaml',
  exampleRepo: 'examples/k8s-lab/ws-shared.yaml',
  installPacked: 'schemas/ws-shared.schema.json',
  cliPath: 'dist/cli.js',
  wsShared: 'dist/cli.js',
};

/**
 * What these files read, as far as their text shows it. A package that they import by name is left
 * out, because Nx finds that itself.
 */
function filesReadBy(entries) {
  const imported = new Set(entries);
  for (const file of imported) for (const next of relativeImports(file)) imported.add(next);
  const text = [...imported].map(read).join('\n');
  const named = [...text.matchAll(/join\(projectRoot, '([^']+)'\)/g)].map(([, path]) => path);
  return [
    ...imported,
    ...named.flatMap((path) => projectFiles(path)),
    ...Object.keys(READ_BY).flatMap((name) =>
      new RegExp(`\\b${name}(\\w*\\(|,)`).test(text) ? READ_BY[name] : [],
    ),
  ];
}

async function expectInputs(task, files) {
  const { unmatched } = await checkFilesAreInputs(task, [...new Set(files)]);
  expect.soft(unmatched, `the inputs that ${task} lacks`).toEqual([]);
}

test("what a project's tests read is an input of its test target", async () => {
  for (const { name, data } of Object.values(graph.nodes)) {
    if (!data.targets.test || data.root === '.') continue;
    const tests = projectFiles(`${data.root}/test/*.ts`);
    await expectInputs(`${name}:test`, filesReadBy([...tests, 'libs/testkit/src/setup.ts']));
  }
});

test('what the bundler reads is an input of the build', async () => {
  await expectInputs('ws-shared:build', [
    ...filesReadBy(['tools/src/bundle.ts']),
    ...projectFiles(':(glob)packages/*/src/**', ':(glob)packages/*/package.json'),
  ]);
});
