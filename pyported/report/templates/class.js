const PAGE = 200;
// From worst to best, which is the order of a sort by one part.
const MARKS = {
  missing: ["–", "muted"],
  not_attempted: ["–", "muted"],
  timeout: ["∞", "warn"],
  error: ["!", "warn"],
  fail: ["✗", "bad"],
  pass: ["✓", "good"],
};
// Letters that Unicode does not split into a plain letter and an accent.
const PLAIN = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };
const element = (id) => document.getElementById(id);
const collator = new Intl.Collator(undefined, { numeric: true });
const { students, texts, parts } = JSON.parse(element("data").textContent);
const groups = new Map([...document.querySelectorAll("[data-places]")].map((it) => [it.dataset.label, it.dataset]));
const decideFor = decisionForm("./");
students.forEach((student, place) => (student.place = place));

// The search, group, sort and length of the list live in the address, so Back and Reload keep them.
let view = new URLSearchParams(location.hash.slice(1));
let listed = [];

function change(settings) {
  for (const [name, value] of Object.entries({ rows: "", ...settings })) {
    if (value) view.set(name, value);
    else view.delete(name);
  }
  history.replaceState(null, "", `#${view}`);
  draw();
}

function fold(text) {
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase()
    .replace(/[łøđðħıßæœþ]/g, (letter) => PLAIN[letter]).replaceAll("_", "");
}

function search(candidates, query) {
  const words = fold(query).split(/[\s,]+/).filter(Boolean);
  if (!words.length) return candidates;
  const shared = texts.map(fold);
  for (const student of candidates) {
    student.who ??= fold(`${student.name} ${student.id}`);
    student.text ??= student.who + fold(` ${student.status} ${student.language} ${student.notes}`);
  }
  const holds = (student, word) =>
    student.text.includes(word) || student.texts.some((index) => shared[index].includes(word));
  const loose = candidates.filter((student) => words.every((word) => holds(student, word)));
  // "Student 40" means 40, and not the id 4012, if anybody has that whole number.
  const numbers = words.filter((word) => /^\d+$/.test(word))
    .map((word) => new RegExp(`(^|\\D)0*${word}(\\D|$)`));
  const exact = loose.filter((student) => numbers.every((number) => number.test(student.who)));
  return exact.length ? exact : loose;
}

function comparison(key) {
  if (key === "score") return (a, b) => (a.score ?? -1) - (b.score ?? -1);
  if (!(key in parts)) return (a, b) => collator.compare(a[key], b[key]);
  const order = Object.keys(MARKS);
  return (a, b) => (a.points[key] ?? -1) - (b.points[key] ?? -1) ||
    order.indexOf(a.parts[key]) - order.indexOf(b.parts[key]);
}

function drawRow(student) {
  const row = document.createElement("tr");
  const cell = (text, className = "") =>
    Object.assign(row.insertCell(), { textContent: text, className });
  const rounded = (score) => Number(score.toFixed(2));
  cell("", "name").append(
    Object.assign(document.createElement("a"), { href: student.link, textContent: student.name }));
  if (student.score === null) cell(student.status, "number warn");
  else cell(rounded(student.score), "number");
  parts.forEach(([name, most], index) => {
    const status = student.parts[index] ?? "";
    const points = student.points[index] ?? 0;
    const [mark, colour] = MARKS[status] ?? ["", ""];
    const isUsual = points === (status === "pass" ? most : 0);
    cell(isUsual ? mark : rounded(points), `mark ${colour}`).title = `${name}: ${status.replace("_", " ")}`;
  });
  cell(student.id, "muted roomy");
  cell(student.language, "muted roomy");
  cell(student.notes, "roomy");
  return row;
}

function draw() {
  const group = groups.get(view.get("group"));
  const chosen = group ? JSON.parse(group.places).map((place) => students[place]) : students;
  const [key, sign] = [view.get("sort"), view.has("down") ? -1 : 1];
  listed = [...search(chosen, view.get("search") ?? "")];
  if (key) {
    const compare = comparison(key);
    listed.sort((a, b) => sign * compare(a, b));
  }
  const limit = Number(view.get("rows")) || PAGE;
  element("rows").replaceChildren(...listed.slice(0, limit).map(drawRow));
  element("shown").textContent = `${listed.length} of ${students.length}`;
  element("more").hidden = listed.length <= limit;
  element("filter").hidden = !group;
  element("filter").textContent = group?.label ?? "";
  for (const button of document.querySelectorAll("[data-sort]")) {
    const direction = sign > 0 ? "ascending" : "descending";
    button.parentElement.ariaSort = button.dataset.sort === key ? direction : null;
  }
  for (const button of element("standings").children) {
    button.ariaPressed = String(button.dataset.label === group?.label);
  }
}

function showDecision() {
  const group = groups.get(view.get("group"));
  element("decide").hidden = !group?.cause;
  if (group?.cause) {
    const own = JSON.parse(group.parts);
    decideFor({ mistake: group.cause, parts: parts.filter(([name]) => own.includes(name)) });
  }
}

function choose(label) {
  element("search").value = "";
  change({ group: label, search: "" });
  showDecision();
}

function restore() {
  view = new URLSearchParams(location.hash.slice(1));
  element("search").value = view.get("search") ?? "";
  draw();
  showDecision();
}

for (const button of document.querySelectorAll("[data-sort]")) {
  const sort = button.dataset.sort;
  button.onclick = () => change({ sort, down: view.get("sort") === sort && !view.has("down") ? 1 : "" });
}
for (const button of document.querySelectorAll("[data-places]")) {
  button.onclick = () => {
    choose(button.ariaPressed === "true" ? "" : button.dataset.label);
    if (button.parentElement.id === "standings") return;
    element("students").scrollIntoView();
    element("filter").focus({ preventScroll: true });
  };
}
element("search").oninput = () => change({ search: element("search").value });
element("more").onclick = () => {
  const shown = element("rows").children.length;
  change({ rows: shown + 5 * PAGE });
  element("rows").children[shown].querySelector("a").focus();
};
element("filter").onclick = () => {
  choose("");
  element("search").focus();
};
element("skip").onclick = (event) => {
  event.preventDefault(); // the address holds the view
  element("search").focus();
};
// A student's page steps through the list that it was opened from.
addEventListener("click", ({ target }) => {
  const links = target.closest("#rows") ? listed.map((student) => student.link) : [];
  if (target.closest("a")) remembered("sessionStorage", "./", "list").set({ view: `${view}`, links });
});
addEventListener("hashchange", restore);
restore();
