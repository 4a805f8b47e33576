// What the page shows is decided by its address alone, so links, reloading and Back all work.

let place = {};

function readAddress() {
  place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

function addressWith(changes) {
  const fields = Object.entries({ ...place, ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(fields)}`;
}

// Goes to a new place in the history, or with `replace` alters this one.
function go(changes, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", addressWith(changes));
  readAddress();
  render();
}

// Notes a change that the page shows already. Browsers drop a flood of them, so the last is repeated.
let noting;
function note(changes) {
  place = { ...place, ...changes };
  const { episode } = place;
  const write = () => place.episode === episode && history.replaceState(null, "", addressWith({}));
  if (!noting) write();
  clearTimeout(noting);
  noting = setTimeout(() => ((noting = null), write()), 150);
}
