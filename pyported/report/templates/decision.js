"use strict";
// A page cannot write to its folder, so it offers the whole of overrides.csv as a download: the
// rows of the last run, with the decisions that this browser has kept since.

// What the pages of one output folder keep between them. A browser may allow no storage.
function remembered(storage, root, name) {
  const key = `pyported ${name} ${new URL(root, location.href)}`;
  let own = null;
  return {
    get() {
      try { return JSON.parse(window[storage].getItem(key)) ?? own; } catch { return own; }
    },
    set(value) {
      own = value;
      try { window[storage].setItem(key, JSON.stringify(value)); } catch { /* this page has it */ }
    },
  };
}

function csvCell(text) {
  // As files.text.spreadsheet_text does, so that no cell is a formula.
  const inner = /([;\t\n\r])(?=[\s"]*(?:=|[+\-@](?! *\d+(?:\.\d+)? +[a-zA-Z]{2})[^\n\r]*(?:[(|[#]|!\S)))/g;
  const safe = text.replace(inner, "$1'").replace(/^(?=\s*[=+\-@＝＋－＠])/, "'");
  return `"${safe.replaceAll('"', '""')}"`;
}

// Returns a function that points the form at a student or a mistake.
function decisionForm(root) {
  const form = document.getElementById("decision");
  const status = document.getElementById("unapplied");
  if (typeof savedDecisions === "undefined") {
    form.hidden = true;
    status.textContent = "To enter a decision, open this page from its output folder.";
    return () => {};
  }
  const store = remembered("localStorage", root, "decisions");
  const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  const savedFor = (subject) => savedDecisions.rows.filter((row) => same(row.subject, subject));
  const make = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  let target;

  // Once a run has changed the rows that a decision replaces, the file is the newer.
  function unapplied() {
    const rows = (store.get() ?? []).filter((row) => same(row.replaces, savedFor(row.subject)));
    store.set(rows);
    return rows;
  }
  const subject = () => [target.stem ?? "", form.part.value, target.mistake ?? ""];
  const most = () => target.parts.find(([name]) => name === form.part.value)[1];

  function showRow() {
    const kept = unapplied().filter((row) => same(row.subject, subject()));
    const rows = (kept.length ? kept : savedFor(subject())).map((row) => row.cells);
    form.score.value = rows.find((cells) => cells.score)?.score ?? "";
    form.comment.value = rows.map((cells) => cells.comment).filter(Boolean).join("\n");
    form.score.setCustomValidity("");
    document.getElementById("most").textContent = `of ${most()}`;
  }

  function showUnapplied() {
    const rows = unapplied();
    const list = document.createElement("ul");
    for (const { cells, subject } of rows) {
      const what = [cells.score, cells.comment].filter(Boolean).join(", ") || "no override";
      const item = make("li", `${cells.student || cells.mistake}, ${cells.part || "total"}: ${what} `);
      item.appendChild(make("button", "Forget")).onclick = () => {
        store.set(unapplied().filter((row) => !same(row.subject, subject)));
        showUnapplied();
      };
      list.append(item);
    }
    const advice = "Not applied yet. Put the saved file in the output folder as overrides.csv, and " +
      "run pyported grade again. It holds the rows of the last run, and these:";
    status.replaceChildren(...(rows.length ? [make("p", advice), list] : []));
  }

  function download() {
    const fresh = unapplied();
    const kept = savedDecisions.rows.filter((row) => !fresh.some((it) => same(it.subject, row.subject)));
    const rows = [...kept, ...fresh].map((row) => row.cells).filter((it) => it.score || it.comment);
    const columns = [...new Set([...savedDecisions.columns, ...rows.flatMap(Object.keys)])];
    const lines = [columns, ...rows.map((cells) => columns.map((column) => cells[column] ?? ""))];
    const text = "\ufeff" + lines.map((line) => line.map(csvCell).join(",") + "\r\n").join("");
    const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
    Object.assign(document.createElement("a"), { href, download: "overrides.csv" }).click();
  }

  form.part.onchange = showRow;
  form.score.oninput = () => {
    const score = form.score.value.trim().replace(",", ".");
    const isRight = /^(\d+\.?\d*|\.\d+)?$/.test(score) && Number(score) <= most();
    form.score.setCustomValidity(isRight ? "" : `Give a number from 0 to ${most()}.`);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    const replaces = savedFor(subject());
    const cells = {
      ...replaces[0]?.cells,
      student: target.student ?? "",
      part: form.part.value,
      mistake: target.mistake ?? "",
      score: form.score.value.trim(),
      comment: form.comment.value.trim(),
    };
    const others = unapplied().filter((row) => !same(row.subject, subject()));
    const isChange = replaces.length
      ? replaces.length > 1 || ["score", "comment"].some((key) => cells[key] !== replaces[0].cells[key])
      : cells.score || cells.comment;
    store.set(isChange ? [...others, { subject: subject(), cells, replaces }] : others);
    download();
    showUnapplied();
  };
  addEventListener("pageshow", showUnapplied);

  return (chosen) => {
    target = chosen;
    form.part.replaceChildren(...target.parts.map(([name]) => new Option(name || "Total", name)));
    showRow();
  };
}
