// The map that is being drawn, its undo history, and its faults. `frame` is the part of the plane that is shown.
import { join, part } from "borders";
import * as rules from "rules";
import { fault, folded, settings } from "settings";

export const map = { sections: settings.rows.map(sectionOf), picture: null, frame: null };
export const history = { undone: [], done: [] };
map.frame = boxRound(map.sections);

/** The section that a GM's word stands for, by its id or else its name. */
export function named(typed, sections = map.sections) {
  const find = (key) => sections.find((one) => one[key] && folded(one[key]) === folded(typed));
  return find("id") ?? find("name");
}

function sectionOf(row) {
  const idOf = (typed) => named(typed, settings.rows)?.id ?? typed;
  const neighbours = (row.neighbours.match(/\S+/g) ?? []).map(idOf);
  return { ...row, id: idOf(row.id), x: Number(row.x), y: Number(row.y), neighbours };
}

function boxRound(sections) {
  if (!sections.length) return { x: 0, y: 0, width: 1150, height: 700 };
  const [xs, ys] = ["x", "y"].map((axis) => sections.map((section) => section[axis]));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) - x, Math.max(...ys) - y];
  const margin = Math.max(width, height) * 0.08 || 1;
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

const copy = () => ({ ...map, sections: structuredClone(map.sections) });

/** Call it before a change. */
export function remember() {
  history.done.push(copy());
  history.undone.length = 0;
}

export function travel(from, to) {
  if (!from.length) return;
  to.push(copy());
  Object.assign(map, from.pop());
}

/** Within the frame, and in whole numbers unless the map's own scale is too small for that. */
export function moveTo(section, { x, y }) {
  const { frame } = map;
  const digits = map.picture ? 0 : Math.max(0, Math.ceil(2.5 - Math.log10(frame.width)));
  const within = (value, start, length) => Number(Math.min(Math.max(value, start), start + length).toFixed(digits));
  return Object.assign(section, { x: within(x, frame.x, frame.width), y: within(y, frame.y, frame.height) });
}

export function spread(from = boxRound(map.sections)) {
  const [across, down] = [map.frame.width / from.width, map.frame.height / from.height];
  for (const one of map.sections) moveTo(one, { x: (one.x - from.x) * across, y: (one.y - from.y) * down });
}

export function setPicture(picture) {
  map.picture = picture;
  map.frame = { x: 0, y: 0, width: picture.width, height: picture.height };
}

export function setNeighbours(section, typed) {
  for (const other of map.sections) part(section, other);
  section.neighbours = [];
  for (const word of typed.match(/[^\s,;/]+/g) ?? []) {
    const other = named(word);
    if (other) join(section, other);
    else section.neighbours.push(word);
  }
}

export function rename(section, id) {
  for (const other of map.sections) other.neighbours = other.neighbours.map((one) => (one === section.id ? id : one));
  section.id = id;
}

export function remove(section) {
  map.sections = map.sections.filter((other) => other !== section);
  if (map.sections.some((other) => other.id === section.id)) return;
  for (const other of map.sections) part(section, other);
}

/** As pbm/club/map_picture.py. */
export function pictureFaults() {
  const { sections, picture } = map;
  if (!picture || !sections.length) return [];
  const isOff = ({ x, y }) => x < 0 || y < 0 || x > picture.width || y > picture.height;
  const places = sections.filter(isOff).map((section) => section.id);
  if (places.length) return [fault("editor_off_picture", { places })];
  const inCorner = sections.every(({ x, y }) => x < picture.width / 3 && y < picture.height / 3);
  return inCorner ? [fault("editor_in_corner")] : [];
}

export function faults() {
  if (!map.sections.length) return [fault("editor_unplaced")];
  const places = map.sections.filter((section) => !section.neighbours.length).map((section) => section.id);
  const found = places.length ? [fault("editor_alone", { places })] : rules.faults(map.sections, named);
  return [...found, ...pictureFaults()];
}

export function asCsv() {
  const quoted = (text) => (/[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  const cell = (value) => quoted(Array.isArray(value) ? value.join(" ") : String(value ?? ""));
  const rows = map.sections.map((section) => settings.columns.map((column) => cell(section[column])));
  // Without a byte order mark, Excel garbles accents.
  return `\ufeff${[settings.columns, ...rows].map((cells) => `${cells.join(",")}\n`).join("")}`;
}
