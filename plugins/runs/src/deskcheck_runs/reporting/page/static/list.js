// The list of episodes, and its filters.

const PAGE = 50;
const NOT_PASSED = "not-passed";
const STATUSES = ["passed", "partial", "failed", "disqualified", "error"];
const named = (field, known) =>
  [...new Set([...known, ...data.verdicts.map((each) => each[field])])]
    .sort()
    .map((name) => [name]);
const FILTERS = {
  agent: named("agent", data.agents),
  task: named("task", tasks.keys()),
  status: [[NOT_PASSED, "did not pass"], ...STATUSES.map((status) => [status])],
  track: data.tracks.map((track) => [track]),
};

const outcome = (verdict) => make(`b.outcome.${verdict.status}`, verdict.outcome);
const factOf = (verdict, wanted) => verdict.facts.find(([name]) => name === wanted);
const runOf = (verdict) => factOf(verdict, "run")?.join(" ");
const lossesOf = (verdict) => verdict.criteria.filter(([, mark]) => mark !== "met");

function wordsOf(verdict) {
  const { agent, task, seed, outcome, why, findings, facts } = verdict;
  const lost = lossesOf(verdict).map(([id, , , , ...texts]) => [id, texts]);
  const all = [agent, task, seed, outcome, why, findings, facts.map(([, value]) => value), lost];
  return (verdict.words ??= all.flat(Infinity).join("\n").toLowerCase());
}

function matching() {
  const words = (place.q ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const wanted = Object.keys(FILTERS).filter((name) => place[name]);
  const has = (verdict, name) =>
    name === "status" && place.status === NOT_PASSED
      ? verdict.status !== "passed"
      : verdict[name] === place[name];
  return [...verdicts.values()].filter(
    (verdict) =>
      wanted.every((name) => has(verdict, name)) &&
      words.every((word) => wordsOf(verdict).includes(word)),
  );
}

function entry(verdict) {
  const lost = lossesOf(verdict).map(([id]) => id);
  const track = data.tracks.length > 1 && `track ${verdict.track}`;
  const imported = factOf(verdict, "footing")?.[1].startsWith("imported") && "imported";
  const about = [`seed ${verdict.seed}`, runOf(verdict), track, imported, verdict.effort];
  if (lost.length) about.push(`lost ${lost.join(", ")}`);
  return make(
    "li",
    make(
      "a",
      { id: `to-${verdict.id}`, href: addressWith({ episode: verdict.id }) },
      outcome(verdict),
      make("span", make("bdi", verdict.task), " · ", make("bdi", verdict.agent)),
      make("span.note", about.filter(Boolean).join(" · ")),
    ),
  );
}

// Says what the page lacks, or offers to load it.
function shortfall() {
  const missing = data.total - verdicts.size;
  const held = `This page holds ${number(verdicts.size)} of ${number(data.total)} verdicts`;
  if (missing && !hasLoadedAll) {
    const onclick = () => loadAllVerdicts().then(render);
    return [`${held}. `, make("button", { onclick }, "Load the rest")];
  }
  if (missing && data.folder) return `${held}: the folder ${data.folder} is not beside it.`;
  if (missing) {
    return `${held}, and none of their steps or documents. The figures count all, and --csv has all.`;
  }
  const untold = data.folder ? 0 : data.total - stories.size;
  return untold && `This file leaves out the steps and documents of ${number(untold)} episodes.`;
}

class List {
  #controls = new Map([
    ...Object.entries(FILTERS).map(([name, choices]) => {
      const oninput = ({ target }) => go({ [name]: target.value, page: null });
      return [
        name,
        make("select", { name, autocomplete: "off", oninput }, options([["", "all"], ...choices])),
      ];
    }),
    ["q", make("input", { name: "q", type: "search", autocomplete: "off", oninput: this.#search })],
  ]);
  #count = make("output");
  #shortfall = make("p.note", { id: "shortfall" });
  #entries = make("ul.episodes");
  #pages = make("nav.pages");

  element = make(
    "section",
    make("h2", { id: "episodes" }, "Episodes"),
    make(
      "div.filters",
      [...this.#controls].map(([name, control]) =>
        make("label", name === "q" ? "words" : name, control),
      ),
    ),
    make("p", this.#count),
    this.#shortfall,
    this.#entries,
    this.#pages,
  );

  get isNarrowed() {
    return [...this.#controls.keys(), "page"].some((name) => place[name]);
  }

  // A search is one place in the history, however many keys it took.
  #search({ target }) {
    go({ q: target.value, page: null }, { replace: Boolean(place.q) });
  }

  render() {
    for (const [name, control] of this.#controls) {
      const value = place[name] ?? "";
      if (control.options && ![...control.options].some((each) => each.value === value)) {
        control.append(...options([[value]]));
      }
      if (control.value !== value) control.value = value;
    }
    const found = matching();
    const last = Math.max(Math.ceil(found.length / PAGE), 1);
    const page = Math.min(Math.max(parseInt(place.page) || 1, 1), last);
    const isLoading = this.isNarrowed && !hasLoadedAll;
    if (isLoading) loadAllVerdicts().then(render);
    const turn = (to, text) => {
      const onclick = () => (go({ page: to }), this.element.scrollIntoView());
      return to >= 1 && to <= last && make("button", { name: text, onclick }, text);
    };
    fill(
      this.#count,
      isLoading ? "Loading" : `${number(found.length)} of ${number(verdicts.size)}`,
    );
    fill(this.#shortfall, shortfall());
    fill(this.#entries, found.slice((page - 1) * PAGE, page * PAGE).map(entry));
    refill(
      this.#pages,
      turn(page - 1, "Previous"),
      last > 1 && `Page ${number(page)} of ${number(last)}`,
      turn(page + 1, "Next"),
    );
  }
}
