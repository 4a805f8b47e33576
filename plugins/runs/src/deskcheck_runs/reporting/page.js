const by = document.getElementById("by");
by.addEventListener("input", () => {
  for (const section of document.querySelectorAll("[data-by]")) {
    section.hidden = section.dataset.by !== by.value;
  }
});

const filters = document.getElementById("filters");
const episodes = [...document.querySelectorAll("details")];

function filter() {
  const choices = [...filters.querySelectorAll("select")].filter((choice) => choice.value);
  const text = filters.querySelector("input").value.toLowerCase();
  for (const episode of episodes) {
    const chosen = choices.every((choice) => episode.dataset[choice.name] === choice.value);
    episode.hidden = !(chosen && episode.textContent.toLowerCase().includes(text));
  }
  const shown = episodes.filter((episode) => !episode.hidden).length;
  filters.querySelector("output").value = `${shown} of ${episodes.length}`;
}

filters.addEventListener("input", filter);
filter();
