// Keeps the page in step with the server, which alone decides what may be seen and done.

import { Screen } from "./screen.js";
import { showVerdict } from "./verdict.js";

const POLL_MILLISECONDS = 500;

const byId = (id) => document.getElementById(id);
const screen = new Screen(byId("screen"), showStatus);
let state = { mode: "connecting", desktops: {} };
let isDone = false;

const isRecording = () => typeof state.heading === "string";

function showStatus() {
  const isLive = screen.isLive && screen.name in state.desktops && !isDone;
  const waiting = Object.keys(state.desktops).length ? "Connecting" : "Waiting for a desktop";
  const [during, ending, after] = isRecording()
    ? ["Recording", "Finishing", "Recorded"]
    : ["Playing", "Grading", "Graded"];
  const words = {
    watching: isLive ? "Watching" : waiting,
    playing: isDone ? ending : isLive ? during : waiting,
    done: state.result ? after : ending,
    ended: "deskcheck has ended, or cannot be reached",
  };
  setText("status", words[state.mode]);
  byId("status").classList.toggle("live", isLive);
}

// Text that has not changed is left alone, so that it stays selected.
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function caption({ task, labels: { agent, run } }) {
  return [task, agent, run && `run ${run}`].filter(Boolean).join(" · ");
}

// Returns the desktop to show: the chosen one while it lasts, and then the newest.
function choose(desktops) {
  const list = byId("desktops");
  const names = Object.keys(desktops);
  if (names.join() !== [...list.options].map((option) => option.value).join()) {
    const chosen = list.value in desktops ? list.value : names.at(-1);
    list.replaceChildren(...names.map((name) => new Option(caption(desktops[name]), name)));
    list.value = chosen;
  }
  byId("choice").hidden = names.length < 2;
  return list.value;
}

function render() {
  const { mode, desktops, result } = state;
  const isPlaying = mode === "playing" && !isDone;
  const name = choose(desktops);
  if (name) {
    const brief = desktops[name];
    setText("task", mode === "watching" ? caption(brief) : brief.task);
    setText("instruction", brief.instruction);
    setText("heading", state.heading ?? "");
    byId("brief").hidden = false;
    document.title = `${brief.task} · deskcheck`;
    if (screen.name !== name && (isPlaying || mode === "watching")) {
      screen.connect(name, { viewOnly: !isPlaying });
    }
  }
  document.body.classList.toggle("playing", isPlaying);
  document.body.classList.toggle("recording", isRecording());
  byId("finish").hidden = byId("paste").hidden = !isPlaying;
  if (result === "recorded") byId("recorded").hidden = false;
  else if (result) showVerdict(result);
  showStatus();
}

// Returns what went wrong, or else an empty text.
function post(path, body) {
  return fetch(path, { method: "POST", body }).then((reply) => reply.text(), String);
}

byId("desktops").addEventListener("change", render);

byId("enlarge").addEventListener("click", async () => {
  if (document.fullscreenElement) return document.exitFullscreen();
  await document.documentElement.requestFullscreen();
  screen.focus();
  await navigator.keyboard?.lock(); // so that Ctrl+W and Escape go to the desktop
});

byId("message").value = sessionStorage.getItem(location.pathname) ?? "";
byId("message").addEventListener("input", ({ target }) => {
  sessionStorage.setItem(location.pathname, target.value);
});

byId("text").addEventListener("input", ({ target }) => target.setCustomValidity(""));
byId("paste").addEventListener("submit", async (event) => {
  event.preventDefault();
  const field = byId("text");
  byId("finish").inert = byId("paste").inert = true;
  const error = await post("type", field.value);
  byId("finish").inert = byId("paste").inert = false;
  field.setCustomValidity(error);
  if (!field.reportValidity()) return;
  field.value = "";
  screen.focus();
});

byId("finish").addEventListener("submit", async (event) => {
  event.preventDefault();
  isDone = true;
  render();
  await screen.disconnect();
  const error = await post("done", byId("message").value);
  if (error) {
    isDone = false;
    alert(error);
  }
});

while (!state.result && state.mode !== "ended") {
  const ended = { mode: "ended", desktops: {} };
  state = await fetch("state").then((reply) => reply.json()).catch(() => ended);
  render();
  await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
}
