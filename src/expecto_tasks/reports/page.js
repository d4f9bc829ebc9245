"use strict";
// The table of samples. Every string from a log reaches the page as a text node, never as markup.

const PAGE_SIZE = 20;
const FACETS = ["benchmark", "config", "result", "strict"];
const PAIRS = { correct: "Correct", incorrect: "Incorrect", near_misses: "Near misses" };
const OUTCOMES = { accepted: "Accepted", rejected: "Rejected", unknown: "Unknown", raised: "Raised", limit: "At a limit" };
const SUBJECTS = { correct: "A correct pair", incorrect: "An incorrect pair", near_miss: "A near miss" };
const FATES = {
  accepted: "is accepted",
  rejected: "is rejected",
  unknown: "is undecided",
  raised: "raises an exception",
  limit: "reaches a limit",
};

const byId = (id) => document.getElementById(id);
const { descriptions, samples } = JSON.parse(byId("data").textContent);
const filters = byId("filters").elements;
let matching = samples;
let first = 0;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const heading = (text) => element("h3", {}, text);
const block = (text, className = "") => element("pre", { className }, text);

function countsTable(counts) {
  const kinds = Object.keys(PAIRS).filter((kind) => kind in counts);
  const titles = Object.values(OUTCOMES).map((title) => element("th", { scope: "col", className: "number" }, title));
  const rows = kinds.map((kind) => element(
    "tr", {},
    element("th", { scope: "row" }, PAIRS[kind]),
    ...Object.keys(OUTCOMES).map((key) => element("td", { className: "number" }, counts[kind][key].toLocaleString("en"))),
  ));
  const head = element("thead", {}, element("tr", {}, element("td", {}), ...titles));
  return kinds.length ? [heading("Pairs"), element("table", {}, head, element("tbody", {}, ...rows))] : [];
}

function counterexample({ pair, outcome, input, output, explanation }) {
  const lines = [input && `input:  ${input}`, output && `output: ${output}`, explanation].filter(Boolean);
  const caught = pair === "incorrect" && outcome === "rejected";
  const title = caught ? "It catches the bug:" : `${SUBJECTS[pair] ?? pair} ${FATES[outcome] ?? outcome}:`;
  return [element("p", {}, title), block(lines.join("\n"), "counterexample")];
}

function detailRow(sample) {
  const kind = sample.kind[0].toUpperCase() + sample.kind.slice(1);
  const answer = element(
    "div", {},
    heading(kind), block(sample.answer || "(none)", "answer"),
    heading("Description"), block(descriptions[sample.description]),
  );
  const verdict = element("div", {}, ...countsTable(sample.counts));
  if (sample.remark) verdict.prepend(heading(sample.result === "error" ? "Error" : "Why"), block(sample.remark, "remark"));
  if (sample.counterexamples.length) verdict.append(heading("Counterexamples"), ...sample.counterexamples.flatMap(counterexample));
  const panes = element("div", { className: "panes" }, answer, verdict);
  return element("tr", { className: "detail" }, element("td", { colSpan: 6 }, panes));
}

function sampleRow(sample) {
  const opener = element("button", { type: "button" }, sample.epoch ? `${sample.id} (epoch ${sample.epoch})` : sample.id);
  opener.setAttribute("aria-expanded", "false");
  const badge = element("span", { className: "badge" }, sample.result);
  badge.dataset.result = sample.result;
  const cells = [opener, sample.benchmark, sample.config, badge, sample.strict ?? "–"].map((content) => element("td", {}, content));
  const row = element("tr", { className: "sample" }, ...cells, element("td", { className: "number" }, String(sample.calls)));
  row.addEventListener("click", () => {
    const wasOpen = opener.getAttribute("aria-expanded") === "true";
    opener.setAttribute("aria-expanded", String(!wasOpen));
    if (wasOpen) row.nextElementSibling.remove();
    else row.after(detailRow(sample));
  });
  return row;
}

function show(start) {
  first = start;
  const shown = matching.slice(first, first + PAGE_SIZE);
  byId("rows").replaceChildren(...shown.map(sampleRow));
  byId("count").textContent = shown.length
    ? `${first + 1} to ${first + shown.length} of ${matching.length.toLocaleString("en")}`
    : "No sample matches.";
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + PAGE_SIZE >= matching.length;
}

function filter() {
  const text = filters.text.value.trim().toLowerCase();
  const mentions = (field) => field.toLowerCase().includes(text);
  const described = descriptions.map(mentions);
  const found = samples.filter((sample) =>
    FACETS.every((facet) => !filters[facet].value || sample[facet] === filters[facet].value)
    && (described[sample.description] || [sample.id, sample.answer, sample.remark].some(mentions)));
  // Somebody who types "75" wants that sample before the texts that mention the number.
  const named = (sample) => sample.id.toLowerCase() === text;
  matching = [...found.filter(named), ...found.filter((sample) => !named(sample))];
  show(0);
}

for (const facet of FACETS) {
  const values = new Set(samples.map((sample) => sample[facet]).filter(Boolean));
  filters[facet].append(...[...values].map((value) => element("option", { value }, value)));
}
byId("filters").addEventListener("input", filter);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("previous").addEventListener("click", () => show(first - PAGE_SIZE));
byId("next").addEventListener("click", () => show(first + PAGE_SIZE));
filter();
