import css from '@eslint/css';
import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import tseslint from 'typescript-eslint';

// Each layer may import only from those before it.
const LAYERS = [
  'support',
  'core',
  'routing',
  'rules',
  'git',
  'workspace',
  'validate',
  'scaffold',
  'reports',
  'app',
];

const mayImport = {
  ...Object.fromEntries(LAYERS.map((layer, index) => [layer, LAYERS.slice(0, index + 1)])),
  // The submodule's code knows nothing of Kubernetes.
  git: ['support'],
  test: ['support', 'test'],
  tool: [...LAYERS, 'test'],
};

const UNOBSERVED = 'Read through `repo.disk`, or a stored result will outlive a change.';

export default tseslint.config(
  { ignores: ['**/dist', '**/out-tsc', '.toolchain', '.nx'] },
  {
    files: ['**/*.{js,cjs,mjs,ts,cts}'],
    extends: [js.configs.recommended, tseslint.configs.strict],
    languageOptions: { globals: { process: 'readonly', console: 'readonly', URL: 'readonly' } },
  },
  {
    files: ['**/*.cjs'],
    languageOptions: { sourceType: 'commonjs' },
    // Such a file exists only to call `require`.
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  {
    files: ['packages/{workspace,validate}/src/**'],
    ignores: [
      // These are the engine's leaves and its store.
      'packages/workspace/src/{engine,fetch,files}/**',
      // These write into a temporary folder, for a program that they start.
      'packages/workspace/src/sources/{chart-defaults,helm-render,guards,kustomize-edits,programs}.ts',
      'packages/workspace/src/deployers/application-set/go-templates.ts',
      'packages/validate/src/{change/base,pin-check}.ts',
      // These read stdin and wait for saves, and neither is part of a query.
      'packages/workspace/src/selection.ts',
      'packages/validate/src/watch/folders.ts',
    ],
    rules: {
      'no-restricted-imports': [
        'error',
        { name: 'node:fs', message: UNOBSERVED },
        { name: '@ws-shared/system', importNames: ['readText'], message: UNOBSERVED },
      ],
    },
  },
  {
    files: ['**/browser/*.js'],
    languageOptions: {
      globals: { document: 'readonly', FormData: 'readonly', matchMedia: 'readonly' },
    },
  },
  {
    files: ['**/*.css'],
    language: 'css/css',
    extends: [css.configs.recommended],
    rules: {
      // The report's sheets are joined into one, and share their variables.
      'css/no-invalid-properties': ['error', { allowUnknownVariables: true }],
      'css/use-baseline': ['error', { available: 'newly', allowProperties: ['user-select'] }],
      // `hidden` and the narrow layout must beat every other rule, inline ones included.
      'css/no-important': 'off',
    },
  },
  {
    files: ['**/src/**/*.ts'],
    plugins: { '@nx': nx },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@nx/enforce-module-boundaries': [
        'error',
        {
          // The CLI loads packages both ways so that each command pays only for what it uses.
          checkDynamicDependenciesExceptions: ['@ws-shared/**'],
          depConstraints: Object.entries(mayImport).map(([layer, layers]) => ({
            sourceTag: `layer:${layer}`,
            onlyDependOnLibsWithTags: layers.map((allowed) => `layer:${allowed}`),
          })),
        },
      ],
    },
  },
);
