// The headline and the tables. A row of figures also plots its mean score, on its interval.

const COLOURS = 7;

function plot(bar) {
  if (!bar) return null;
  const [colour, mean, low, high] = bar;
  const at = (share) => `${share * 100}%`;
  return make(
    "div.plot",
    { "aria-hidden": true, style: `color: var(--agent-${colour % COLOURS})` },
    make("i.interval", { style: `left: ${at(low)}; width: ${at(high - low)}` }),
    make("i.mean", { style: `left: ${at(mean)}` }),
  );
}

function tableOf({ title, headings, rows, notes }) {
  const isWordy = headings.map((heading, column) =>
    rows.some(([cells]) => cells[column].length > (heading === "mean score" ? 40 : 22)),
  );
  const cell = (text, column, bar) =>
    make(
      isWordy[column] ? "td.wordy" : "td",
      { "data-heading": headings[column] },
      make("div", make("bdi", text), headings[column] === "mean score" && plot(bar)),
    );
  const row = ([cells, bar]) =>
    make(
      "tr",
      cells.map((text, column) => cell(text, column, bar)),
    );
  return make(
    "section.table",
    make("h2", title),
    rows.length > 0 &&
      make(
        "table",
        make(
          "thead",
          make(
            "tr",
            headings.map((heading) => make("th", heading)),
          ),
        ),
        make("tbody", rows.map(row)),
      ),
    make("p.note", notes.join(" "), rows.some(([, bar]) => bar) && " Plots run from 0 to 1."),
  );
}

class Figures {
  #traits = new Map(data.traits);
  #choice = make(
    "select",
    { name: "by", autocomplete: "off", oninput: ({ target }) => go({ by: target.value }) },
    options([...this.#traits.keys()].map((name) => [name])),
  );
  #grouped = make("div", { id: "grouped" });
  #shown = null;

  element = make(
    "div",
    data.overall.map(tableOf),
    make("label.grouping", "Group by ", this.#choice),
    data.moreTraits > 0 &&
      make("p.note", `This page leaves out ${number(data.moreTraits)} more labels: use --by.`),
    this.#grouped,
    data.findings.map(tableOf),
  );

  render() {
    const by = this.#traits.has(place.by) ? place.by : data.traits[0]?.[0];
    this.#choice.value = by;
    if (by !== this.#shown) fill(this.#grouped, (this.#traits.get(by) ?? []).map(tableOf));
    this.#shown = by;
  }
}
