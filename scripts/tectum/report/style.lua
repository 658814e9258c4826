--- The report's style sheet. Figures keep a white ground in the dark scheme, as they will have on paper.
return [[
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --ink: #1c1f24; --muted: #59606b; --line: #e1e4e9; --link: #0a62a3;
  --passed: #0b6b4a; --failed: #b3300b; --interrupted: #805500; --running: #0a62a3;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #14161a; --card: #1e2127; --ink: #e8eaed; --muted: #a0a7b2; --line: #323741; --link: #7cc0f5;
    --passed: #5fd3a5; --failed: #ff9a7a; --interrupted: #f0c05a; --running: #7cc0f5;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 54rem; margin: 0 auto; padding: clamp(1.25rem, 5vw, 3rem) clamp(0.75rem, 3vw, 1.5rem);
  background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
}
a { color: var(--link); }
p { margin: 0; }
h1 { margin: 0; font-size: clamp(1.4rem, 5vw, 2rem); line-height: 1.2; letter-spacing: -0.01em; }
h2 { margin: 2.25rem 0 0.75rem; font-size: 1.1rem; }
header { display: flex; flex-wrap: wrap; align-items: center; gap: 0.4rem 0.9rem; }
header p { flex-basis: 100%; }
.muted, figcaption { color: var(--muted); font-size: 0.875rem; }
.passed { --tone: var(--passed); }
.failed { --tone: var(--failed); }
.interrupted { --tone: var(--interrupted); }
.running { --tone: var(--running); }
.badge {
  padding: 0.1rem 0.7rem; border: 1.5px solid; border-radius: 1rem;
  color: var(--tone); font-size: 0.875rem; font-weight: 600; white-space: nowrap;
}
.card {
  margin: 0 0 0.9rem; border: 1px solid var(--line); border-radius: 10px; background: var(--card); overflow: hidden;
}
.card > p, .card > pre, .card > summary, figcaption, li { padding: 0.65rem 1rem; }
.card > * + *, li + li { border-top: 1px solid var(--line); }
.card.failed, li.failed { box-shadow: inset 3px 0 var(--tone); }
ul { padding: 0; list-style: none; }
.verdict { display: grid; grid-template-columns: 3.4rem 1fr auto; gap: 0.1rem 0.75rem; align-items: baseline; }
.verdict > :first-child { color: var(--tone); font-size: 0.875rem; font-weight: 700; white-space: nowrap; }
.verdict > :nth-child(n + 4) { grid-column: 2 / -1; }
.measure, table { font-variant-numeric: tabular-nums; }
figure > .paper { padding: clamp(0rem, 4vw - 1rem, 1.25rem); background: #fff; text-align: center; }
img { display: block; max-width: 100%; margin: auto; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 0.85rem; }
th, td { padding: 0.35rem 0.6rem; text-align: left; vertical-align: top; }
th:first-child, td:first-child { padding-left: 1rem; }
th:last-child, td:last-child { padding-right: 1rem; }
tbody tr { border-top: 1px solid var(--line); }
tbody:first-child tr:first-child { border-top: 0; }
th { color: var(--muted); font-weight: 600; }
tbody th { width: 40%; font-weight: 400; }
.scroll th, .scroll td { white-space: nowrap; }
.number { text-align: right; }
pre { margin: 0; font: 0.83rem/1.5 ui-monospace, monospace; white-space: pre-wrap; }
li > pre { margin-top: 0.3rem; }
pre.command { user-select: all; }
summary { cursor: pointer; }
@media (max-width: 34rem) {
  .verdict { grid-template-columns: 3.4rem 1fr; }
  .verdict > .measure { grid-column: 2; }
}
@media print {
  body { padding: 0; background: none; }
  figure { break-inside: avoid; }
}
]]
