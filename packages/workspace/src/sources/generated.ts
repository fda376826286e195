import type { GeneratedSource } from '../unit.js';
import { plainInputs, type SourceKind } from './source.js';

export const generated: SourceKind<GeneratedSource> = {
  inputs: (_, repo) => plainInputs(repo, []),
  plan: ({ objects }) => ({
    leftOut: [],
    key: objects,
    programs: [],
    render: async () => ({ resources: objects.map(({ resource }) => resource) }),
  }),
};
