// An agent's steps. Each action is drawn on the screen that the agent chose it from.

const MOST_CAPTION = 160;

function marks({ shape, points = [] }) {
  const [[x0, y0] = [], [x1, y1] = []] = [points[0], points.at(-1)];
  const ring = (cx, cy, r) => make("circle", { cx, cy, r });
  if (shape === "point") return [ring(x0, y0, 22), ring(x0, y0, 2)];
  if (shape === "box") return [make("rect", { x: x0, y: y0, width: x1 - x0, height: y1 - y0 })];
  if (shape === "path") {
    return [ring(x0, y0, 6), make("polyline", { points: points.join(" ") }), ring(x1, y1, 22)];
  }
  return [];
}

const shortened = (text) => (text.length > MOST_CAPTION ? `${text.slice(0, MOST_CAPTION)}…` : text);

class Timeline {
  #frames;
  #field;
  #index = 0;
  #overlay = make("svg");
  #picture = make("img", {
    alt: "The screen",
    onload: ({ target }) =>
      this.#overlay.setAttribute("viewBox", `0 0 ${target.naturalWidth} ${target.naturalHeight}`),
  });
  #caption = make("bdi.caption");
  #position = make("output");
  #error = make("p.lost");
  #whole = make("div.whole");
  #slider;
  #steps;

  // `field` is the part of the address that holds the step.
  constructor(frames, field) {
    [this.#frames, this.#field] = [frames, field];
    const oninput = ({ target }) => this.moveTo(target.valueAsNumber);
    const range = { type: "range", min: 0, max: frames.length - 1, autocomplete: "off" };
    this.#slider = make("input", { ...range, "aria-label": "Step", oninput });
    this.#steps = make(
      "ol.steps",
      frames.map((frame, index) => this.#entry(frame, index)),
    );
    const button = (label, text, by) =>
      make("button", { "aria-label": label, onclick: () => this.moveBy(by) }, text);
    this.element = make(
      "section.timeline",
      make("div.screen", this.#picture, this.#overlay, this.#caption),
      make(
        "div.controls",
        button("Back a step", "←", -1),
        this.#slider,
        button("On a step", "→", 1),
        this.#position,
      ),
      this.#error,
      this.#steps,
      this.#whole,
    );
  }

  #entry({ time, words, error }, index) {
    const isEnd = index === this.#frames.length - 1;
    return make(
      "li",
      make(
        "button",
        { tabindex: -1, onclick: () => this.moveTo(index) },
        make("span.note", isEnd ? "" : `${index + 1}`),
        make(error ? "bdi.lost" : "bdi", shortened(words), error && " (refused)"),
        make("span.note", time === null ? "" : `${time.toFixed(1)} s`),
      ),
    );
  }

  moveBy(steps) {
    this.moveTo(this.#index + steps);
  }

  moveTo(index) {
    this.#show(index);
    note({ [this.#field]: this.#index && this.#index + 1 });
  }

  render() {
    this.#show((parseInt(place[this.#field]) || 1) - 1);
  }

  #show(index) {
    const last = this.#frames.length - 1;
    this.#index = Math.min(Math.max(index, 0), last);
    const frame = this.#frames[this.#index];
    this.#picture.src = pictures.get(frame.picture);
    this.#slider.value = this.#index;
    fill(this.#overlay, marks(frame));
    fill(this.#caption, shortened(frame.words));
    this.#caption.classList.toggle(
      "above",
      frame.points?.at(-1)[1] > this.#picture.naturalHeight * 0.8,
    );
    fill(this.#position, this.#index < last ? `Step ${this.#index + 1} of ${last}` : "The end");
    fill(this.#whole, frame.words.length > MOST_CAPTION && make("pre", frame.words));
    fill(this.#error, frame.error && `Refused: ${frame.error}`);
    this.#steps.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const entry = this.#steps.children[this.#index];
    entry.setAttribute("aria-current", "step");
    this.#steps.scrollTop = entry.offsetTop - (this.#steps.clientHeight - entry.offsetHeight) / 2;
  }
}
