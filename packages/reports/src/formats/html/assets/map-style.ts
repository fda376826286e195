/** Rows have one fixed height, so that wires drawn in row units meet their nodes at any width. */
export const MAP_STYLE = `
.zone { --row: 2.5rem; --wire: color-mix(in srgb, var(--tone) 45%, var(--card)); margin-bottom: 0.75rem;
  padding: 0.85rem 1rem 0.7rem; border: 1px solid var(--line); border-radius: 12px; background: var(--card); }
.zone.public { --wire: color-mix(in srgb, var(--tone) 70%, var(--card)); border-color: var(--tone);
  background: color-mix(in srgb, var(--tone) 8%, var(--card)); }
.zone.unknown { border-style: dashed; border-color: var(--wire); }
.zone header { display: flex; align-items: center; gap: 0.75rem; }
.zone h3 { flex: none; color: var(--tone); font-size: 0.95rem; }
.zone header p { margin-left: auto; color: var(--quiet); font-size: 0.8rem; }
.origin { display: grid; place-items: center; flex: none; width: 2rem; height: 2rem; border-radius: 50%;
  border: 2px solid var(--wire); background: var(--tint); color: var(--tone); font-size: 1rem; }
.public .origin, .public .host { border-color: var(--public-fill); background: var(--public-fill); color: #fff; }

.tree { position: relative; display: grid; grid-template-columns: minmax(0, 32%) 2.75rem minmax(0, 1fr);
  padding-left: 2.75rem; }
.tree::before, .tree::after { content: ''; position: absolute; top: 0; left: calc(1rem - 1px);
  border-left: 2px solid var(--wire); }
.tree::before { width: calc(1.75rem + 1px); height: calc((var(--at) + 0.5) * var(--row)); border-bottom: 2px solid var(--wire);
  border-bottom-left-radius: 10px; }
.tree:has(~ .tree:not([hidden]))::after { height: 100%; }
.branch { display: grid; grid-template-columns: minmax(0, 1fr) 2.75rem minmax(0, 1.9fr); }
.wires { width: 100%; height: calc(var(--rows) * var(--row)); overflow: visible; }
.wires path { fill: none; stroke: var(--wire); stroke-width: 2; vector-effect: non-scaling-stroke; }
.row { display: flex; align-items: center; height: var(--row); }
.row.end { margin-top: calc(var(--at) * var(--row)); }
.branch li::after { content: ''; flex: 1; border-top: 2px solid var(--wire); }

.node { display: flex; align-items: center; gap: 0.45rem; min-width: 0; height: 1.9rem; padding: 0 0.65rem;
  border: 1px solid var(--wire); border-radius: 8px; background: var(--card); white-space: nowrap; text-align: left; }
.node > span, .node > code, .node > small { overflow: hidden; text-overflow: ellipsis; }
button.node { width: 100%; }
button.node:hover { box-shadow: 0 0 0 3px color-mix(in srgb, var(--tone) 25%, transparent); }
button.node > span { flex: 1; }
button.node > small { flex: none; }
.node > .icon { color: var(--tone); }
.host { font-weight: 600; }
.public .host > * { color: inherit; }
.plain { padding: 0 0.3em; border: 1px solid; border-radius: 4px; font-size: 0.65rem; line-height: 1.4; }
.path { height: 1.6rem; border-radius: 1rem; }
.path small { flex-shrink: 100; }
.path.broken { border: 1px dashed var(--error); }
.path.broken small { color: var(--error); }
.service small { display: flex; align-items: center; gap: 0.25em; color: var(--tone); font-weight: 600; }
.missed .path > *, .branch:not(:has(li:not(.missed))) .service > * { opacity: 0.3; }

.overview { display: grid; grid-template-columns: auto 1fr; gap: 0.5rem 1rem; margin-bottom: 0.75rem; padding: 0.85rem 1rem; }
.overview b { font-weight: 600; line-height: 1; }
.overview p { grid-column: 2; color: var(--quiet); font-size: 0.75rem; }
.overview div { display: flex; flex-wrap: wrap; gap: 3px; }
.overview i { width: 14px; height: 14px; border: 1.5px solid var(--tone); border-radius: 3px; background: var(--tint); cursor: pointer; }
.overview .public { border-radius: 50%; background: var(--tone); }
.overview .unknown { border-style: dotted; }
.overview i:hover { scale: 1.35; }
.overview .missed { opacity: 0.15; }

@media (max-width: 52rem) {
  .zone header { flex-wrap: wrap; row-gap: 0; }
  .zone header p { flex-basis: 100%; margin-left: calc(1rem - 1px); padding-left: 1.7rem; border-left: 2px solid var(--wire); }
  .tree { display: block; padding-left: 2rem; }
  .tree, .branch { --at: 0 !important; }
  .tree::before { width: calc(1rem + 1px); }
  .branch { grid-template-columns: minmax(0, 1fr) minmax(0, 1.5fr); margin-left: 0.5rem; }
  .branch > .end, .branch > ul { height: auto; }
  .wires { display: none; }
  .branch li::after { min-width: 0.5rem; }
  .service { height: calc(100% - 0.6rem); }
}
`;
