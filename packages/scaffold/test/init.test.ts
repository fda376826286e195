import { loadConfig } from '@ws-shared/workspace/config';
import { createRepo, git, readFiles, tempDir } from '@ws-shared/testkit';
import { describe, expect, it } from 'vitest';
import { diskTree, planEnvironment, planInit, planWorkspace } from '../src/index.js';
import { findDefaultBase } from '../src/init.js';
import { apply } from './consumer.js';

function after(planner, files) {
  const root = tempDir(files);
  apply(root, planner);
  expect(apply(root, planner).changes).toEqual([]);
  return readFiles(root);
}

describe('init', () => {
  it('registers the plugin and the sync generator beside what is there', () => {
    const files = after(planInit, {
      'nx.json': '{\n  // Ours.\n  "plugins": [\n    "@nx/js"\n  ]\n}\n',
      '.nxignore': 'dist\r\ntmp',
    });
    expect(files['nx.json']).toBe(
      '{\n  // Ours.\n  "plugins": [\n    "@nx/js",\n    "ws-shared/plugin"\n  ],\n' +
        '  "sync": { "globalGenerators": ["ws-shared:sync"] }\n}\n',
    );
    expect(files['.nxignore']).toBe('dist\r\ntmp\r\nlibs/workspace-shared/*\r\n');
  });

  it.each(['{}', '{\n}\n', '', '{"plugins":[],"sync":{"applyChanges":true}}'])(
    'writes JSON into %j',
    (text) => {
      expect(JSON.parse(after(planInit, { 'nx.json': text })['nx.json'])).toMatchObject({
        plugins: ['ws-shared/plugin'],
        sync: { globalGenerators: ['ws-shared:sync'] },
      });
    },
  );

  it('knows the plugin when it has options', () => {
    const files = after(planInit, { 'nx.json': '{"plugins":[{"plugin":"ws-shared/plugin"}]}' });
    expect(JSON.parse(files['nx.json']).plugins).toHaveLength(1);
  });

  it('sets Nx up in a repository without it, which setup alone does not', () => {
    const files = after((tree) => planInit(tree, 'trunk'), { '.gitignore': '/.nx/\r\ntmp' });
    expect(JSON.parse(files['nx.json'])).toEqual({
      defaultBase: 'trunk',
      analytics: false,
      plugins: ['ws-shared/plugin'],
      sync: { globalGenerators: ['ws-shared:sync'] },
    });
    expect(files['.gitignore']).toBe('/.nx/\r\ntmp\r\ndist/manifests\r\n');
    expect(files['.nxignore']).toBe('libs/workspace-shared/*\n');
    expect(Object.keys(after(planWorkspace, {}))).toEqual(['ws-shared.yaml']);
  });

  it("takes the remote's default branch for the base, or else a usual one, or else the current", async () => {
    const root = createRepo();
    git(root, 'branch', '--move', 'trunk');
    expect(await findDefaultBase(root)).toBe('trunk');
    git(root, 'branch', 'master');
    expect(await findDefaultBase(root)).toBe('master');
    git(root, 'clone', '--quiet', '.', 'clone');
    expect(await findDefaultBase(`${root}/clone`)).toBe('origin/trunk');
    expect(await findDefaultBase(tempDir())).toBeUndefined();
  });
});

describe('the workspace', () => {
  it('narrows a pattern that hides the submodule itself from Nx', () => {
    const files = after(planWorkspace, {
      'nx.json': '{}',
      '.nxignore': '/libs/workspace-shared/\nx\n',
    });
    expect(files['.nxignore']).toBe('libs/workspace-shared/*\nx\n');
  });

  it.each([
    [['libs/*'], ['libs/*', '!libs/workspace-shared']],
    [['./libs/**'], ['./libs/**', '!libs/workspace-shared', '!libs/workspace-shared/**']],
    [{ packages: ['libs/*/'] }, { packages: ['libs/*/', '!libs/workspace-shared'] }],
    [['apps/*'], ['apps/*']],
  ])('keeps the submodule out of the npm workspaces %j', (workspaces, expected) => {
    const files = after(planWorkspace, { 'package.json': JSON.stringify({ workspaces }) });
    expect(JSON.parse(files['package.json']).workspaces).toEqual(expected);
  });
});

it('refuses a ws-shared.yml instead of using the defaults', () => {
  const root = tempDir({ 'ws-shared.yml': 'version: 1\n' });
  const request = { name: 'lab', domain: 'example.com' };
  expect(() => loadConfig(root)).toThrow('Rename it to ws-shared.yaml.');
  expect(() => planEnvironment(diskTree(root), request)).toThrow('Rename it to ws-shared.yaml.');
});
