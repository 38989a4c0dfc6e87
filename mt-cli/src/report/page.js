"use strict";
const { summary, gaps, changes, records } = JSON.parse(document.getElementById("data").textContent);

// Strings only ever become text nodes.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child != null));
  return node;
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children);
  return node;
}

const visible = (text) =>
  String(text).replace(/[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, (c) => `\\u{${c.codePointAt(0).toString(16)}}`);

function drawGraph(value) {
  const [, count, list] = /^(?:Graph|DiGraph|Dag)\((\d+) nodes?(?:; (.*))?\)$/.exec(value) ?? [];
  if (!count || count > 60) return null;
  const at = (node) => [100 + 75 * Math.cos((2 * Math.PI * node) / count), 100 + 75 * Math.sin((2 * Math.PI * node) / count)];
  const flat = count <= 2;
  const drawing = shape("svg", { viewBox: flat ? "0 65 200 60" : "0 0 200 200", width: 220, role: "img", "aria-label": value });
  for (const [, from, arrow, to, weight] of (list ?? "").matchAll(/(\d+)-(>?)(\d+):(\d+)/g)) {
    const [[x1, y1], [x2, y2]] = [at(from), at(to)];
    drawing.append(from === to ? shape("circle", { cx: x1, cy: y1 - 12, r: 8 }) : shape("line", { x1, y1, x2, y2 }));
    const turn = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
    if (arrow && from !== to) drawing.append(shape("polygon", { points: "-10,0 -18,-4 -18,4", transform: `translate(${x2} ${y2}) rotate(${turn})` }));
    drawing.append(shape("text", { x: (x1 + x2) / 2, y: (y1 + y2) / 2 - (from === to ? 26 : 7) }, weight));
  }
  for (let node = 0; node < count; node++) {
    const [x, y] = at(node);
    drawing.append(shape("circle", { cx: x, cy: y, r: 10 }), shape("text", { x, y }, String(node)));
  }
  return drawing;
}

function drawImage(value) {
  const [, size, width, channels, hex] = /^Image\((\d+x\d+); ([1-9]\d?)x([13]):([0-9a-f]+)\)$/.exec(value) ?? [];
  const height = Math.floor(hex?.length / 2 / channels / width);
  if (!(height > 0)) return null;
  const pixels = new ImageData(+width, height);
  const level = (at) => parseInt(hex.substr(2 * ((at >> 2) * channels + ((at % 4) % channels)), 2), 16);
  pixels.data.forEach((_, at) => (pixels.data[at] = at % 4 === 3 ? 255 : level(at)));
  const canvas = Object.assign(element("canvas"), { width, height, role: "img", ariaLabel: `an image of ${size} pixels` });
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  return element("div", "", canvas);
}

// `text`, with the words marked that are not in its longest common subsequence with `other`.
function diff(text, other) {
  const [own, theirs] = [text, other].map((side) => visible(side).match(/[\p{L}\p{N}]+|[^]/gu) ?? []);
  let [start, end] = [0, 0];
  while (start < own.length && own[start] === theirs[start]) start++;
  while (start + end < Math.min(own.length, theirs.length) && own.at(-1 - end) === theirs.at(-1 - end)) end++;
  const [a, b] = [own, theirs].map((words) => words.slice(start, words.length - end));
  const parts = [];
  if (a.length * b.length > 1e6) parts.push(element("mark", "", a.join("")));
  else {
    const common = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
    for (let i = a.length - 1; i >= 0; i--)
      for (let j = b.length - 1; j >= 0; j--) common[i][j] = a[i] === b[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    for (let i = 0, j = 0; i < a.length; ) {
      if (a[i] === b[j]) parts.push(a[i++]), j++;
      else if (j < b.length && common[i][j + 1] > common[i + 1][j]) j++;
      else parts.push(element("mark", "", a[i++]));
    }
  }
  return [own.slice(0, start).join(""), ...parts, own.slice(own.length - end).join("")];
}

function valueBlock(line, partner) {
  const image = drawImage(line.value);
  const text = partner ? diff(line.value, partner.value) : [visible(line.value)];
  return element("div", "", element("code", "faint", visible(line.name)), image ?? element("pre", "", ...text), drawGraph(line.value));
}

function caseTable({ values, sides, explanation }) {
  const of = (part) => values.filter((line) => line.part === part);
  const [inputs, steps] = [of("input"), of("step")];
  const hasRuns = of("source_output").length && of("follow_up_output").length;
  const [source, followUp] = hasRuns || !sides.length ? [of("source_output"), of("follow_up_output")] : [[sides[0]], [sides[1]]];
  const madeFrom = (step) => inputs.find((input) => step.name.split(/\W+/).includes(input.name));
  const cell = (lines, partnerOf) => element("td", "", ...lines.map((line) => valueBlock(line, partnerOf(line))));
  const row = (name, ...cells) => element("tr", "", Object.assign(element("th", "", name), { scope: "row", width: 70 }), ...cells);
  const table = element("table", "",
    row("", element("th", "", "Source"), element("th", "", "Follow-up")),
    row("Input", cell(inputs, (input) => steps.find((step) => madeFrom(step) === input)), steps.length ? cell(steps, madeFrom) : element("td", "faint", "the same inputs")),
    row("Output", cell(source, () => followUp[0]), cell(followUp, () => source[0])));
  return element("div", "", table, explanation && element("pre", "failed", visible(explanation)));
}

// Each span is a class, and where it starts and ends as shares of the track.
function bar(name, caption, ...spans) {
  const pieces = spans.map(([className, from, to]) => {
    const piece = element("span", className);
    Object.assign(piece.style, { left: `${100 * from}%`, width: `max(${to > from ? 2 : 0}px, ${100 * (to - from)}%)` });
    return piece;
  });
  return [element("span", "", visible(name)), element("div", "track", ...pieces), element("span", "faint", caption)];
}

const percent = (share) => `${(100 * share).toFixed(1)}%`;

const rateColour = ({ low, high, threshold, held, runs }) =>
  low >= threshold || (threshold === 1 && held === runs) ? "passed" : high < threshold ? "failed" : "warned";

// The most frequent answers of the source runs.
function distribution(answers) {
  const all = Object.entries(answers ?? {}).sort(([, a], [, b]) => b - a);
  const sum = (entries) => entries.reduce((total, [, times]) => total + times, 0);
  const shown = all.length > 7 ? [...all.slice(0, 6), [`${all.length - 6} other answers`, sum(all.slice(6))]] : all;
  return element("div", "plot answers", ...shown.flatMap(([answer, times]) => bar(answer, `${times} of ${sum(all)}`, ["faint", 0, times / sum(all)])));
}

function plots({ counts, discards, labels, rate }) {
  const all = Math.max(1, counts.held + counts.violated + counts.discarded + counts.errored);
  const count = (name, className, number) => (number ? bar(name, String(number), [className, 0, number / all]) : []);
  return element("div", "plot",
    ...count("held", "passed", counts.held),
    ...count("violated", "failed", counts.violated),
    ...count("errors", "warned", counts.errored),
    ...Object.entries(discards).flatMap(([reason, number]) => count(`discarded by ${reason}`, "faint", number)),
    ...Object.entries(labels).flatMap(([name, { held, violated }]) =>
      bar(name, `${held} held, ${violated} violated`, ["passed", 0, held / all], ["failed", held / all, (held + violated) / all])),
    ...(rate?.runs ? bar(`pass rate, threshold ${percent(rate.threshold)}`, `${percent(rate.low)} to ${percent(rate.high)}`,
      [rateColour(rate), rate.low, rate.high], ["threshold", rate.threshold, rate.threshold + 0.003]) : []));
}

// Content is built on first opening, so that thousands of relations load at once.
function folded(heading, content, open) {
  const details = element("details", "", element("summary", "", ...heading));
  const fill = () => details.childElementCount === 1 && details.append(element("div", "body", ...content()));
  details.addEventListener("toggle", fill);
  if (open) (details.open = true), fill();
  return details;
}

function sampleBlock(sample, index) {
  return [element("h2", "", `Sample ${index + 1}: ${sample.ending}`), caseTable(sample)];
}

function describeCalls(name, count, latency) {
  const milliseconds = (seconds) => `${Math.round(1000 * seconds)} ms`;
  return `${count} calls to ${name}` + (latency ? ` (mean ${milliseconds(latency.mean)}, longest ${milliseconds(latency.longest)})` : "");
}

function relationBody(record) {
  const { relation, counterexample, samples } = record;
  const options = Object.entries(relation.options).filter(([name]) => name !== "seed").map(([name, value]) => `${name} = ${value}`);
  const facts = [`${relation.file}:${relation.line}`, relation.pack, `seed ${record.seed}`, ...options, ...Object.entries(record.calls).map(([name, count]) => describeCalls(name, count, record.latency[name])),
    record.tokens.input && `${record.tokens.input} tokens in, ${record.tokens.output} out`,
    ...record.origins.map((origin) => `answers were ${origin}`)];
  return [
    element("p", "", visible(relation.docs)),
    element("p", "faint", visible(facts.filter(Boolean).join(" · "))),
    ...record.warnings.map(({ message }) => element("p", "warned", visible(message))),
    ...(counterexample ? [element("h2", "", "Counterexample"), caseTable(counterexample)] : []),
    plots(record),
    ...(Object.keys(record.answers).length ? [element("h2", "", "Answers to the unchanged inputs"), distribution(record.answers)] : []),
    folded(["Report and replay line"], () => [element("pre", "", visible(record.report))], !record.passed && !counterexample),
    ...(samples.length ? [folded([`Samples (${samples.length})`], () => samples.flatMap(sampleBlock), !counterexample)] : []),
  ];
}

function shareCell(share, colour) {
  if (!share) return element("td", "faint", "no runs");
  const [, track, caption] = bar("", `${share.held} of ${share.runs} · ${percent(share.low)} to ${percent(share.high)}`, [colour, share.low, share.high]);
  return element("td", "", `${percent(share.held / share.runs)} `, caption, track);
}

const tableRow = (...cells) => element("tr", "", ...cells);

function flipTable(title, className, flips) {
  if (!flips.length) return [];
  const cell = (calls) => element("td", "", ...(calls.length ? calls.map(([name, value]) => valueBlock({ name, value })) : [element("span", "faint", "not in that record")]));
  const line = ({ fixture, answers }) => tableRow(element("td", "", element("pre", "", visible(fixture))), ...answers.map(cell));
  const head = tableRow(...["Fixture", "Before", "After"].map((text) => element("th", "", text)));
  return [element("h2", className, `${title} (${flips.length})`), element("table", "", head, ...flips.map(line))];
}

function changeBlock({ path, systems, rows, broken, mended, statuses, answers, warnings }) {
  const colour = (verdict) => ({ worse: "failed", better: "passed" })[verdict] ?? "faint";
  const results = statuses.map((status) => ({ held: "passed", violated: "failed" })[status] ?? "warned");
  const heading = (side) => element("th", "", ["Before", "After"][side], " ", element("span", results[side], statuses[side]), element("p", "faint", visible(systems[side])));
  // A group has no result of its own, so it shows its change.
  const line = ({ name, before, after, verdict }, index) => tableRow(element("th", "", visible(name)),
    shareCell(before, index ? "faint" : results[0]), shareCell(after, index ? colour(verdict) : results[1]), element("td", colour(verdict), verdict));
  const hasAnswers = answers.some((side) => Object.keys(side).length);
  const table = () => element("table", "change", tableRow(element("th"), heading(0), heading(1), element("th", "", "Change")), ...rows.map(line),
    hasAnswers ? tableRow(element("th", "", "answers"), ...answers.map((side) => element("td", "", distribution(side))), element("td")) : null);
  const verdict = rows.some((row) => row.verdict === "worse") ? "worse" : rows[0].verdict;
  const title = [element("span", `state ${colour(verdict)}`, verdict), element("code", "", visible(path)),
    element("span", "faint", `fixtures: ${broken.length} broke, ${mended.length} mended`), warnings.length ? element("span", "warned note", "nearly one answer") : null];
  const body = () => [...warnings.map((message) => element("p", "warned", visible(message))), table(), ...flipTable("Broke", "failed", broken), ...flipTable("Mended", "passed", mended)];
  return folded(title, body, verdict === "worse");
}

if (changes) {
  const blocks = changes.length ? changes.map(changeBlock) : [element("p", "faint", "Nothing changed.")];
  document.getElementById("changes").append(element("h2", "", "Since the baseline"), ...blocks, element("h2", "", "This run"));
}

const rows = records.map((record, index) => {
  const state = !record.passed ? "failed" : record.status !== "held" || record.warnings.length ? "warned" : "passed";
  const { statement, path } = record.relation;
  const word = record.status === "held" ? state : record.status;
  const colour = { held: state, violated: "failed" }[record.status] ?? "unfinished";
  const heading = [element("span", `state ${colour}`, word), element("code", "", visible(statement)), element("span", "faint", visible(path)),
    record.passed && record.status !== "held" ? element("span", "warned note", "only warns") : null];
  return { node: folded(heading, () => relationBody(record), !record.passed && index < 10), words: `${state} ${word} ${statement} ${path}`.toLowerCase() };
});
rows.forEach(({ node }) => document.getElementById("relations").append(node));
document.getElementById("summary").textContent = summary;
document.getElementById("gaps").append(...gaps.map((gap) => element("p", "", `Incomplete: ${visible(gap)}`)));
document.getElementById("filter").addEventListener("input", ({ target }) =>
  rows.forEach(({ node, words }) => (node.hidden = !words.includes(target.value.toLowerCase()))));
