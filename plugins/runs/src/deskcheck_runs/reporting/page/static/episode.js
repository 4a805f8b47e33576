// One episode, or two of the same instance side by side.

const MARKS = { met: "✓ met", lost: "✗ lost", part: "◐ partly met", untold: "? could not be told" };

function meaning(topic, term) {
  const known = Object.hasOwn(data.meanings, topic) ? data.meanings[topic] : {};
  return Object.hasOwn(known, term) ? known[term] : null;
}

// An episode that no agent is named for goes by its folder.
const nameOf = (verdict) =>
  (verdict.agent === "(unnamed)" && factOf(verdict, "episode")?.[1]) || verdict.agent;

function criterion([id, mark, kind, worth, expected, observed, where], asked) {
  const value = (name, shown, text) => text && [make("dt", name), make("dd.value", shown)];
  return make(
    "details.criterion",
    { "data-mark": mark, ...(mark === "met" ? {} : { open: "" }) },
    make(
      "summary",
      make(`b.${mark}`, MARKS[mark]),
      " ",
      make("bdi.name", id),
      make("span.note", [kind, worth].filter(Boolean).join(", ")),
    ),
    make("p", asked.get(id)),
    make(
      "dl",
      value("expected", compared(expected, observed), expected),
      value(
        "found",
        observed ? compared(observed, expected) : make("i", "nothing"),
        observed || expected,
      ),
      value("where", where, where),
    ),
  );
}

function judgement(verdict) {
  const asked = new Map(tasks.get(verdict.task)?.criteria);
  const kinds = [...new Set(verdict.criteria.map(([, , kind]) => kind))];
  return make(
    "section.judgement",
    make("p.why", verdict.why),
    verdict.findings.map((text) => make("p.finding", text)),
    verdict.criteria.map((each) => criterion(each, asked)),
    make("p.note", kinds.map((kind) => `A ${kind} is ${meaning("kind", kind)}.`).join(" ")),
  );
}

function beforeAndAfter({ path, before, after }) {
  const side = (name, { pictures: pages, note }) =>
    make(
      "figure",
      make("figcaption", name),
      pages.map((page) => make("img", { src: pictures.get(page), alt: `${name}: ${path}` })),
      note && make("p.note", note),
    );
  return make(
    "section.document",
    make("h3", path),
    make("div", side("Before", before), side("After", after)),
  );
}

function said(title, text) {
  const shown = text
    ? make("pre", text)
    : make("p.note", text === null ? "None was supplied." : "It is empty.");
  return make("section.said", make("h3", title), shown);
}

function facts(verdict) {
  const fact = ([name, value]) => {
    const more = meaning(name, value);
    return [
      make("dt", name),
      make("dd", make("bdi", value), more && make("span.note", ` (${more})`)),
    ];
  };
  return make("dl.facts", verdict.facts.map(fact));
}

// Returns an episode's part of the page, and its timeline if it has one.
function pane(verdict, story, field) {
  const isTold = typeof story !== "string";
  const timeline = isTold && story.frames.length > 0 && new Timeline(story.frames, field);
  const element = make(
    timeline ? "article.with-steps" : "article",
    make(
      "header",
      make("h2", outcome(verdict), " ", make("bdi", nameOf(verdict))),
      make(
        "p.note",
        [verdict.effort && `${verdict.effort}.`, story.ending].filter(Boolean).join(" "),
      ),
    ),
    timeline?.element,
    judgement(verdict),
    make(
      "div.rest",
      isTold
        ? [
            story.documents.map(beforeAndAfter),
            said("Final message", story.message),
            said("Transcript", story.transcript),
          ]
        : make("p.note.untold-story", `Only the verdict is shown. ${story}`),
      facts(verdict),
    ),
  );
  return { element, timeline };
}

function peerChoice(verdict) {
  const isPeer = (other) =>
    other !== verdict && other.task === verdict.task && other.seed === verdict.seed;
  const caption = (other) => {
    const terms = ["track", "policy"].map((name) =>
      [verdict, other].map((each) => factOf(each, name)?.join(" ")),
    );
    const differing = terms.filter(([ours, theirs]) => ours !== theirs).map(([, theirs]) => theirs);
    return [nameOf(other), runOf(other), ...differing, other.outcome].filter(Boolean).join(" · ");
  };
  const peers = [...verdicts.values()].filter(isPeer).map((other) => [other.id, caption(other)]);
  const oninput = ({ target }) => go({ beside: target.value, "beside-step": null });
  const choice = make(
    "select",
    { name: "beside", autocomplete: "off", oninput },
    options([["", "nothing"], ...peers]),
  );
  choice.value = place.beside ?? "";
  return peers.length > 0 && make("label", "Beside it: ", choice);
}

class Viewer {
  element = document.getElementById("viewer");
  #shown = null;
  #timelines = [];

  // Arrow keys move every timeline, unless one's slider has the focus.
  press(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    const isTaken =
      event.target.matches("input, select") || event.altKey || event.ctrlKey || event.metaKey;
    if (!by || isTaken || event.shiftKey || !this.#timelines.length) return;
    event.preventDefault();
    for (const timeline of this.#timelines) timeline.moveBy(by);
  }

  close() {
    [this.#shown, this.#timelines] = [null, []];
    fill(this.element);
  }

  async render() {
    const ids = [place.episode, place.beside].filter(Boolean);
    const key = ids.join();
    if (key !== this.#shown) {
      this.#shown = key;
      if (!ids.every((id) => verdicts.has(id))) await loadAllVerdicts();
      const known = ids.filter((id) => verdicts.has(id));
      const told = await Promise.all(known.map(storyOf));
      if (key !== this.#shown) return; // the reader has moved on
      this.#build(
        known.map((id) => verdicts.get(id)),
        told,
      );
    }
    for (const timeline of this.#timelines) timeline.render();
  }

  #build(shown, told) {
    const list = addressWith({ episode: null, beside: null, step: null, "beside-step": null });
    const back = !data.opened && make("a", { href: list }, "← The report");
    const panes = shown.map((verdict, n) => pane(verdict, told[n], n ? "beside-step" : "step"));
    this.#timelines = panes.map(({ timeline }) => timeline).filter(Boolean);
    if (!shown.length)
      return fill(
        this.element,
        make("nav", back),
        make("p", "This page does not hold that episode."),
      );
    const [{ task, seed }] = shown;
    const instructions = [...new Set(told.map((story) => story.instruction).filter(Boolean))];
    document.title = `${task} · deskcheck`;
    refill(
      this.element,
      make("nav", back, peerChoice(shown[0])),
      make("h1", tasks.get(task)?.title || task),
      make("p.note", `${task}, seed ${seed}`),
      instructions.map((text) => make("p.instruction", text)),
      make(
        panes.length > 1 ? "div.panes.two" : "div.panes",
        panes.map(({ element }) => element),
      ),
    );
    scrollTo(0, 0);
  }
}
