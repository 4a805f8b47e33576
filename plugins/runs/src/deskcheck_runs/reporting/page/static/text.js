// Values, shown so that white space and small differences can be seen.

const ODD_SPACE = /^ +| +$| {2,}| (?=\n)|(?<=\n) |[^\S ]|[\p{Cc}\p{Cf}]/gu;
const ANY_SPACE = /[\s\p{Cc}\p{Cf}]/gu;
const SIGNS = { " ": "·", "\t": "→", "\n": "¶" };

function sign(character) {
  const code = character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
  const shown = SIGNS[character] ?? `U+${code}`;
  const kept = character in SIGNS ? character : ""; // the rest could reorder or hide text
  return make("span.space", { "data-sign": shown }, kept);
}

function withSigns(text, pattern) {
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(pattern)) {
    parts.push(text.slice(end, match.index), [...match[0]].map(sign));
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}

// Returns a value. If it is much like `other`, the stretch in which they differ is marked.
function compared(value, other) {
  const [ours, theirs] = [[...value], [...other]];
  const most = Math.min(ours.length, theirs.length);
  let [head, tail] = [0, 0];
  while (head < most && ours[head] === theirs[head]) head++;
  while (head + tail < most && ours.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  const squeezed = (text) => text.replace(ANY_SPACE, "");
  const isAlike = head + tail >= most / 2 || squeezed(value) === squeezed(other);
  if (value === other || !most || !isAlike) return withSigns(value, ODD_SPACE);
  const [start, middle, end] = [[0, head], [head, ours.length - tail], [ours.length - tail]].map(
    (range) => ours.slice(...range).join(""),
  );
  const around = (text) => withSigns(text, / {2,}|[^\S ]|[\p{Cc}\p{Cf}]/gu);
  return [around(start), make("mark", withSigns(middle, ANY_SPACE)), around(end)];
}
