// Shows a verdict. All of its text is set as text, and none as markup.

const byId = (id) => document.getElementById(id);

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// As in the terminal, a score is never rounded to all or nothing.
function share(value) {
  const text = value.toFixed(2);
  return Number.isInteger(Number(text)) && !Number.isInteger(value) ? value.toPrecision(6) : text;
}

function row([sign, status], title, aside, details) {
  const item = document.createElement("li");
  const given = Object.entries(details).filter(([, text]) => text);
  item.append(element("b", sign, status), element("p", title), element("span", aside));
  item.append(...given.map(([label, text]) => element("p", `${label}: ${text}`, "hint")));
  return item;
}

function criterionRow({ id, earned, weight, expected, observed, where }, descriptions) {
  const marks = { 1: ["✓", "passed"], 0: ["✗", "failed"], null: ["?", "error"] };
  const points = earned === null ? "?" : Number((earned * weight).toPrecision(3));
  const details = earned === 1 ? {} : { Expected: expected, Found: observed, Where: where };
  const mark = marks[earned] ?? ["◐", "partial"];
  return row(mark, descriptions[id] ?? id, weight ? `${points}/${Number(weight.toPrecision(3))}` : "", details);
}

function findingRow({ rule, effect, message, where }) {
  const mark = ["!", effect.kind === "note" ? "partial" : "failed"];
  return row(mark, message, "", { Rule: `${rule} (${effect.kind})`, Where: where });
}

export function showVerdict({ verdict, descriptions }) {
  const { status, score, error, criteria, vetoes, findings, seed, route } = verdict;
  byId("outcome").textContent = score === null ? status : `${status} ${share(score)}`;
  byId("outcome").className = status;
  byId("fault").textContent = error?.cause ?? "";
  byId("criteria").replaceChildren(
    ...[...criteria, ...vetoes].map((each) => criterionRow(each, descriptions)),
    ...findings.map(findingRow),
  );
  // A seed that was given can be too large for a number here.
  const instance = Number.isSafeInteger(seed) ? `, seed ${seed}` : "";
  byId("terms").textContent = `Route ${route}${instance}`;
  byId("result").hidden = false;
}
