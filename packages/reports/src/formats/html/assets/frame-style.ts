/** Colours, type, and the parts around the content. A state's class sets `--tone` for all in it. */
export const FRAME_STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f5f6f9, #0d1017);
  --card: light-dark(#fff, #161a24);
  --sunken: light-dark(#f6f7fa, #10131b);
  --line: light-dark(#dfe3eb, #2a3040);
  --text: light-dark(#171b26, #e7eaf2);
  --quiet: light-dark(#596275, #9ba4b8);
  --accent: light-dark(#2a56d6, #8aabff);
  --public: light-dark(#b3157f, #ff82cf);
  --public-fill: light-dark(#b3157f, #a81a78);
  --error: light-dark(#bf1d28, #ff8a8a);
  --mono: ui-monospace, 'JetBrains Mono', Menlo, Consolas, monospace;
}
.error { --tone: var(--error); }
.warning { --tone: light-dark(#855700, #f0c24b); }
.passed { --tone: light-dark(#10703f, #5fd394); }
.skipped, .unknown { --tone: var(--quiet); }
.public { --tone: var(--public); }
.internal { --tone: var(--accent); }
.confined { --tone: light-dark(#086c73, #55d0d3); }

* { box-sizing: border-box; --tint: color-mix(in srgb, var(--tone) 10%, var(--card)); }
[hidden] { display: none !important; }
html { scroll-padding: 5rem 0 1rem; }
body { margin: 0; background: var(--page); color: var(--text);
  font: 0.875rem/1.5 Inter, system-ui, 'Segoe UI', sans-serif; }
h1, h2, h3, p, ul, dl, dd, pre { margin: 0; padding: 0; }
ul { list-style: none; }
a { color: inherit; text-decoration: none; }
code { font: 0.92em var(--mono); }
small { font-size: 0.75rem; font-weight: 400; color: var(--quiet); }
button, input, select { font: inherit; color: inherit; }
button { padding: 0; border: 0; background: none; cursor: pointer; }
:focus-visible, .search:focus-within, .chip:has(:focus-visible) {
  outline: 2px solid var(--accent); outline-offset: 2px; }
.icon { width: 1.15em; height: 1.15em; flex: none; vertical-align: -0.2em; fill: none;
  stroke: currentColor; stroke-width: 1.9; stroke-linecap: round; stroke-linejoin: round; }
.quiet { color: var(--quiet); font-weight: 400; }
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 12px; }
.scroll { overflow-x: auto; }
.badge { display: inline-flex; align-items: center; gap: 0.35em; padding: 0.15em 0.65em 0.15em 0.5em;
  border-radius: 2em; background: var(--tint); color: var(--tone); font-size: 0.75rem;
  font-weight: 600; white-space: nowrap; }
.badge.public { background: var(--public-fill); color: #fff; }

.top, main, footer { padding-inline: max(clamp(1rem, 2.5vw, 2rem), 50% - 40rem); }
.top { display: flex; flex-wrap: wrap; align-items: center; gap: 0.25rem 0.5rem; padding-block: 0.6rem;
  background: var(--card); border-bottom: 1px solid var(--line); }
.brand { display: flex; align-items: center; gap: 0.5rem; margin-right: auto; }
.brand .icon { font-size: 1.2rem; color: var(--accent); }
.top a, #theme { display: inline-block; padding: 0.3rem 0.6rem; border-radius: 8px; color: var(--quiet); }
.top a:hover, #theme:hover { background: var(--page); color: var(--text); }
main > section[id] { margin-bottom: 1.75rem; }
h2 { margin-bottom: 0.65rem; font-size: 1.05rem; letter-spacing: -0.01em; }
h2 small, .count { margin-left: 0.35rem; color: var(--quiet); font-size: 0.8rem; font-weight: 500; }
footer { padding-bottom: 2rem; color: var(--quiet); font-size: 0.75rem; }
.note { margin-top: 0.75rem; color: var(--quiet); }
.empty { padding: 1.25rem; border: 1px dashed var(--line); border-radius: 12px; color: var(--quiet);
  text-align: center; }
.more { display: block; margin: 0.6rem auto 0; padding: 0.3rem 1rem; border: 1px solid var(--line);
  border-radius: 2em; background: var(--card); font-weight: 500; }
.more:hover { border-color: var(--quiet); }

.filters { position: sticky; top: 0; z-index: 2; display: flex; flex-wrap: wrap; gap: 0.5rem;
  margin: 0.5rem -0.5rem; padding: 0.75rem 0.5rem; background: var(--page); }
.search, .chip, select, [type=reset] { display: flex; align-items: center; gap: 0.45rem; height: 2.25rem;
  padding: 0 0.75rem; border: 1px solid var(--line); border-radius: 9px; background: var(--card); }
select { display: block; min-width: 10.5rem; max-width: 100%; }
.search { flex: 1 1 18rem; color: var(--quiet); }
.search input { flex: 1; min-width: 0; border: 0; outline: 0; background: none; color: var(--text); }
::placeholder { color: var(--quiet); }
kbd { padding: 0 0.4rem; border: 1px solid var(--line); border-radius: 5px; font: 0.75rem/1.5 var(--mono); }
.chip { position: relative; cursor: pointer; user-select: none; }
.chip .icon { color: var(--tone); }
.chip:has(:checked) { border-color: var(--tone); background: var(--tone); }
.chip:has(:checked), .chip :checked + .icon { color: var(--card); }
[type=reset]:disabled { opacity: 0.45; cursor: default; }

@media (max-width: 45rem) { .filters { position: static; } }
@media print {
  :root { color-scheme: light !important; print-color-adjust: exact; }
  .filters, nav, #theme { display: none; }
  .tree, .finding, tr { break-inside: avoid; }
}
`;
