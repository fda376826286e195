import { oneLine, type Palette } from './text/terminal.js';
import type { Affected } from '@ws-shared/validate';
import { unitName } from '@ws-shared/validate/answer';

const REASONS_SHOWN = 5;

export function formatAffected(overlays: readonly Affected[], colors: Palette): string {
  return overlays
    .flatMap((overlay) => {
      const { because } = overlay;
      const hidden = because.length - REASONS_SHOWN;
      const reasons =
        hidden > 1 ? [...because.slice(0, REASONS_SHOWN), `and ${hidden} more`] : because;
      return [
        oneLine(unitName(overlay)),
        ...reasons.map((reason) => colors.dim(`  ${oneLine(reason)}`)),
      ];
    })
    .join('\n');
}
