"use strict";
const PAGE = 200;
const MARKS = {
  pass: ["✓", "good"],
  fail: ["✗", "bad"],
  error: ["!", "warn"],
  timeout: ["∞", "warn"],
  missing: ["–", "muted"],
  not_attempted: ["–", "muted"],
};
const element = (id) => document.getElementById(id);
const fold = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const collator = new Intl.Collator(undefined, { numeric: true });
const partNames = [...document.querySelectorAll("th.mark button")].map((button) => button.title);

const students = JSON.parse(element("data").textContent);
students.forEach((student, place) => {
  student.place = place;
  student.notes = [student.late && "late", ...student.mistakes]
    .filter(Boolean).join(", ").replaceAll("_", " ");
  student.text = fold(
    [student.name, student.id, student.status, student.language, student.notes].join(" "));
});
let chosen = null; // the places of the group that was clicked
let limit = PAGE;

function drawRow(student) {
  const row = document.createElement("tr");
  const cell = (text, className = "") =>
    Object.assign(row.insertCell(), { textContent: text, className });
  cell("").append(
    Object.assign(document.createElement("a"), { href: student.link, textContent: student.name }));
  cell(student.id, "muted");
  if (student.score === null) cell(student.status, "number warn");
  else cell(Number(student.score.toFixed(2)), "number");
  partNames.forEach((name, index) => {
    const status = student.parts[index] ?? "";
    const [mark, colour] = MARKS[status] ?? ["", ""];
    cell(mark, `mark ${colour}`).title = `${name}: ${status.replace("_", " ")}`;
  });
  cell(student.language, "muted");
  cell(student.notes);
  return row;
}

function draw(rows = PAGE) {
  limit = rows;
  const words = fold(element("search").value).replaceAll("_", " ").split(/\s+/);
  const found = students.filter((student) =>
    (!chosen || chosen.has(student.place)) &&
    words.every((word) => student.text.replaceAll("_", " ").includes(word)));
  element("rows").replaceChildren(...found.slice(0, limit).map(drawRow));
  element("shown").textContent = `${found.length} of ${students.length}`;
  element("more").hidden = found.length <= limit;
  element("filter").hidden = !chosen;
}

function sortBy(button) {
  const key = button.dataset.sort;
  const sign = button.parentElement.ariaSort === "ascending" ? -1 : 1;
  document.querySelectorAll("th").forEach((head) => head.removeAttribute("aria-sort"));
  button.parentElement.ariaSort = sign > 0 ? "ascending" : "descending";
  const text = (student) => student[key] ?? student.parts[key] ?? "";
  students.sort((a, b) => sign * (key === "score"
    ? (a.score ?? -1) - (b.score ?? -1)
    : collator.compare(text(a), text(b))));
  draw();
}

function choose(button) {
  chosen = new Set(button.dataset.places.split(",").filter(Boolean).map(Number));
  element("filter").textContent = button.dataset.label;
  element("search").value = "";
  draw();
  element("students").scrollIntoView();
}

document.querySelectorAll("[data-sort]").forEach((b) => (b.onclick = () => sortBy(b)));
document.querySelectorAll("[data-places]").forEach((b) => (b.onclick = () => choose(b)));
element("search").oninput = () => draw();
element("more").onclick = () => draw(limit + 5 * PAGE);
element("filter").onclick = () => {
  chosen = null;
  draw();
};
draw();
