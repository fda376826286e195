/** The verdict, the environments' cards, findings and tables. */
export const CONTENT_STYLE = `
.verdict { display: flex; flex-wrap: wrap; align-items: center; gap: 0.9rem; margin: 1.6rem 0 1.25rem; }
.verdict > .icon { width: 3.1rem; height: 3.1rem; padding: 0.6rem; border-radius: 14px;
  background: var(--tone); color: var(--card); }
.verdict > div { flex: 1 1 12rem; }
.verdict h1 { font-size: 1.6rem; line-height: 1.2; letter-spacing: -0.025em; }
.verdict p { color: var(--quiet); }
.verdict .badge { padding: 0.45em 1em 0.45em 0.8em; font-size: 0.875rem; }

.environments { display: grid; gap: 0.75rem; grid-template-columns: repeat(auto-fit, minmax(17rem, 1fr)); }
.environment { position: relative; display: flex; flex-direction: column; gap: 0.7rem; padding: 0.85rem 1rem 1rem; }
.environment:hover { border-color: var(--quiet); }
.environment:has([aria-pressed=true]) { border-color: var(--accent); box-shadow: 0 0 0 1px var(--accent); }
.environment header { display: flex; align-items: center; justify-content: space-between; gap: 0.5rem; }
.environment h3 { font-size: 1rem; overflow-wrap: anywhere; }
.environment button::after { content: ''; position: absolute; inset: 0; }
.meter { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0.25rem 0.75rem; font-size: 0.78rem; }
.meter b { font-weight: 500; }
.legend span { color: var(--tone); font-weight: 500; white-space: nowrap; }
.legend span + span { margin-left: 0.4rem; }
.bar { display: flex; gap: 2px; width: 100%; height: 6px; overflow: hidden; border-radius: 3px; }
.bar:empty { background: var(--line); }
.bar i { min-width: 6px; background: var(--tone); }

.finding:not([hidden]) ~ .finding { border-top: 1px solid var(--line); }
.finding summary { display: grid; grid-template-columns: auto auto 1fr auto; align-items: center;
  gap: 0.1rem 0.6rem; padding: 0.7rem 1rem; border-radius: 12px; cursor: pointer; }
.finding summary::-webkit-details-marker { display: none; }
.finding summary::after { content: ''; grid-area: 1 / 4; width: 0.45rem; height: 0.45rem; rotate: -45deg;
  border: solid var(--quiet); border-width: 0 1.5px 1.5px 0; }
.finding[open] summary::after { rotate: 45deg; }
.finding summary > .icon, .finding summary b { color: var(--tone); font-weight: 600; }
.place { color: var(--quiet); overflow-wrap: anywhere; }
.message { grid-column: 2 / 4; overflow-wrap: anywhere; }
.detail { display: flex; flex-wrap: wrap; gap: 0.75rem 1.25rem; padding: 0 1rem 1rem 2.6rem; }
.detail > div { flex: 3 1 26rem; min-width: 0; }
.detail > div:empty { display: none; }
.detail dl { flex: 2 1 18rem; display: grid; grid-template-columns: auto 1fr; gap: 0.35rem 0.75rem;
  align-content: start; align-items: baseline; overflow-wrap: anywhere; }
.detail dt { color: var(--quiet); font-size: 0.75rem; }
.fix { font-weight: 500; white-space: pre-line; }
.detail pre { padding: 0.4rem 0; border: 1px solid var(--line); border-radius: 8px; background: var(--sunken);
  white-space: pre-wrap; overflow-wrap: anywhere; }
.detail .output { margin-top: 0.5rem; padding-inline: 0.75rem; font: 0.8rem/1.5 var(--mono); }
[data-line] { display: block; padding: 0 0.75rem 0 3.6rem; line-height: 1.6; color: var(--quiet); }
[data-line]::before { content: attr(data-line); display: inline-block; width: 3.6rem; margin-left: -3.6rem;
  padding-right: 1rem; box-sizing: border-box; text-align: right; }
mark[data-line] { background: var(--tint); box-shadow: inset 3px 0 var(--tone); color: var(--text); }
.flag { color: var(--tone); }

table { width: 100%; min-width: 44rem; border-collapse: collapse; font-size: 0.82rem; }
th, td { padding: 0.5rem 0.75rem; text-align: left; vertical-align: top; }
tr > :first-child { width: 1%; padding-left: 1rem; }
thead th { color: var(--quiet); font-size: 0.75rem; font-weight: 500; }
tbody tr { border-top: 1px solid var(--line); }
tbody tr:hover { background: var(--sunken); }
tbody th { font-weight: 500; }
table small { display: block; }
tr[data-exposure=public] > :first-child { box-shadow: inset 3px 0 var(--public); }
.fault { color: var(--error); }
@media (max-width: 45rem) {
  .place { grid-area: 2 / 2 / 3 / 4; }
  .detail { padding-left: 1rem; }
}
`;
