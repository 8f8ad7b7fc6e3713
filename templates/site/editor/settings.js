// What pbm wrote into the page, and its phrases.
export const settings = JSON.parse(document.getElementById("settings").textContent);

export function say(kind, values = {}) {
  return settings.phrases[kind].replace(/\{(\w+)\}/g, (_, name) => shown(values[name]));
}

function shown(value) {
  if (!Array.isArray(value)) return value;
  return value.length < 2
    ? value.join("")
    : say("list_and", { first: value.slice(0, -1).join(", "), last: value.at(-1) });
}

/** A fault, with the ids of the sections to mark. */
export const fault = (kind, values = {}, ids = values.places ?? [values.place]) => ({ text: say(kind, values), ids });

/** Text as pbm compares it: case, accents and punctuation do not count. */
export function folded(text) {
  const plain = text.toLowerCase().replaceAll("ł", "l").normalize("NFKD").replace(/\p{M}/gu, "");
  return (plain.match(/\d+|\p{L}+/gu) ?? []).join(" ");
}
