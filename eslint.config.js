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

export default tseslint.config(
  { ignores: ['**/dist', '**/out-tsc', '.toolchain', '.nx'] },
  js.configs.recommended,
  tseslint.configs.strict,
  { languageOptions: { globals: { process: 'readonly', console: 'readonly', URL: 'readonly' } } },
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
