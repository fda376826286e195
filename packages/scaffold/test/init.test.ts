import { loadConfig } from '@ws-shared/workspace/config';
import { readFiles, tempDir } from '@ws-shared/testkit';
import { describe, expect, it } from 'vitest';
import { diskTree, planEnvironment, planInit, planWorkspace } from '../src/index.js';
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

  it('only starts the config in a repository without Nx', () => {
    expect(Object.keys(after(planInit, {}))).toEqual(['ws-shared.yaml']);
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
