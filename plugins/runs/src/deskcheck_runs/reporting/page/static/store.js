// The page's data. A run's page has more in the folder beside it, which is loaded when needed.

const data = JSON.parse(document.getElementById("data").textContent);
const tasks = new Map(data.tasks);
const verdicts = new Map();
const stories = new Map();
const pictures = new Map();

function keepVerdicts(some) {
  for (const verdict of some) verdicts.set(verdict.id, verdict);
}

function keepStory(id, story) {
  stories.set(id, story);
  for (const [name, address] of Object.entries(story.pictures ?? {})) pictures.set(name, address);
}

keepVerdicts(data.verdicts);
for (const [id, story] of data.stories ?? []) keepStory(id, story);

const requests = new Map();
const arrivals = new Map();
window.receive = (name, content) => arrivals.get(name)?.(content);

// Resolves to what a file beside the page holds, or to null if it is not there.
function load(name) {
  if (!requests.has(name)) {
    const request = new Promise((resolve) => {
      arrivals.set(name, resolve);
      const src = `${data.folder}/${encodeURIComponent(name)}.js`;
      document.head.append(make("script", { src, onerror: () => resolve(null) }));
    });
    requests.set(name, request);
  }
  return requests.get(name);
}

let hasLoadedAll = !data.shards;
let loadingAll;

// Resolves once the page has every verdict that it can get.
function loadAllVerdicts() {
  const names = Array.from({ length: data.shards ?? 0 }, (_, index) => `verdicts-${index}`);
  loadingAll ??= Promise.all(names.map(load)).then((shards) => {
    for (const shard of shards) keepVerdicts(shard ?? []);
    hasLoadedAll = true;
  });
  return loadingAll;
}

// Resolves to an episode, or to a text that says why it cannot be shown.
async function storyOf(id) {
  if (!stories.has(id) && data.folder) {
    keepStory(id, (await load(id)) ?? `The folder ${data.folder} is not beside this page.`);
  }
  return stories.get(id) ?? "This file has no room for it. Use `deskcheck view` on the episode.";
}
