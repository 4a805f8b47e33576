// Shows the report, or the episode that the address names.

const [figures, list, viewer] = [new Figures(), new List(), new Viewer()];
const overview = fill(
  document.getElementById("overview"),
  make("h1", "deskcheck report"),
  data.headlines.map((text) => make("p.headline", text)),
  make(
    "p.note",
    data.about,
    " ",
    make("button.link", { onclick: () => list.element.scrollIntoView() }, "Go to the episodes"),
  ),
  figures.element,
  list.element,
);
let [overviewScroll, lastEpisode] = [0, null];

function render() {
  if (data.opened && !place.episode) {
    const [episode, beside] = data.opened;
    return go({ episode, beside }, { replace: true });
  }
  const wasOverview = !overview.hidden;
  if (wasOverview) overviewScroll = scrollY;
  [overview.hidden, viewer.element.hidden] = [Boolean(place.episode), !place.episode];
  lastEpisode = place.episode ?? lastEpisode;
  if (place.episode) return viewer.render();
  viewer.close();
  document.title = "deskcheck report";
  figures.render();
  list.render();
  if (wasOverview) return;
  scrollTo(0, overviewScroll);
  document.getElementById(`to-${lastEpisode}`)?.focus({ preventScroll: true });
}

function followAddress() {
  readAddress();
  render();
}

addEventListener("popstate", followAddress);
addEventListener("pageshow", followAddress);
addEventListener("keydown", (event) => viewer.press(event));
followAddress();
if (list.isNarrowed) list.element.scrollIntoView();
