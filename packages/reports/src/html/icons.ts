import { markup, type Markup } from '../text/markup.js';

const RING = 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z';

/** Outlines on a 24 by 24 grid. Every state has a shape of its own, so colour is never alone. */
const OUTLINES = {
  passed: `${RING}M8 12.5l2.7 2.7L16 9.5`,
  error: `${RING}M9 9l6 6M15 9l-6 6`,
  warning: 'M12 4L2.5 20h19zM12 10v4.5M12 17.4v.1',
  skipped: `${RING}M8 12h8`,
  public: `${RING}M3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18`,
  unknown: `${RING}M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3c-.7.4-1 .9-1 1.7M12 16.9v.1`,
  internal: 'M4 11l8-7 8 7v9H4zM10 20v-5h4v5',
  confined: 'M12 3l8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6zM9 12l2 2 4-4',
  lock: 'M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3',
  unlocked: 'M6 11h12v9H6zM8.5 11V7.5a3.5 3.5 0 0 1 6.8-1.2',
  redirect: 'M5 19v-5a5 5 0 0 1 5-5h9M15 5l4 4-4 4',
  key: 'M7.5 12a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM10.5 13L20 4M16.5 7.5l3 3',
  service: 'M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9',
  search: 'M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l5 5',
  theme: `${RING}M12 3v18M12 8h7M12 12h9M12 16h7`,
  logo: 'M3 12h5c5 0 3-7 8-7h5M8 12h13M8 12c5 0 3 7 8 7h5',
};

export type IconName = keyof typeof OUTLINES;

export const ICON_SHEET = markup`<svg hidden>${Object.entries(OUTLINES).map(
  ([name, outline]) =>
    markup`<symbol id="icon-${name}" viewBox="0 0 24 24"><path d="${outline}"/></symbol>`,
)}</svg>`;

/** An icon without a label is decoration, which screen readers pass over. */
export function icon(name: IconName, label?: string): Markup {
  const shape = markup`<use href="#icon-${name}"/>`;
  return label === undefined
    ? markup`<svg class="icon" aria-hidden="true">${shape}</svg>`
    : markup`<svg class="icon" role="img"><title>${label}</title>${shape}</svg>`;
}
