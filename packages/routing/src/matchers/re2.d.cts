import type * as re2 from 're2js' with { 'resolution-mode': 'import' };

export function loadRe2(): typeof re2;
