// The files here are joined into one script. All text enters the page through `make`, as text.

const SVG_TAGS = new Set(["svg", "circle", "polyline", "rect"]);

// make("a.back", {href}, "text", child): properties that start with "on" are listeners.
function make(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes);
  const properties = parts[0]?.constructor === Object ? parts.shift() : {};
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  return fill(element, parts);
}

// Replaces an element's children. Lists are flattened, and what is empty or false is skipped.
function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

// As `fill`. If the control that has the focus is replaced, its namesake gets the focus.
function refill(element, ...children) {
  const name = element.contains(document.activeElement) && document.activeElement.name;
  fill(element, children);
  if (name) element.querySelector(`[name="${name}"]`)?.focus({ preventScroll: true });
}

const options = (pairs) => pairs.map(([value, text = value]) => make("option", { value }, text));
const number = (count) => count.toLocaleString("en");
