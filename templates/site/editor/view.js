// Draws the map and the panel beside it.
import { areJoined, pairs } from "borders";
import { faults, history, map } from "map";
import { kindOf } from "rules";
import { say, settings } from "settings";

export const byId = (id) => document.getElementById(id);
export const ticked = (name) => document.querySelector(`[name="${name}"]:checked`);
export const view = { chosen: null, zoom: 1 };
export const freeIds = () =>
  settings.ids
    .filter((id) => !map.sections.some((section) => section.id === id))
    .sort((a, b) => (Number(a) || Number.MAX_VALUE) - (Number(b) || Number.MAX_VALUE));

function shape(tag, attributes, ...children) {
  const made = document.createElementNS(byId("drawing").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function pointAt({ clientX, clientY }) {
  const box = byId("sheet").getBoundingClientRect();
  const scale = box.width / map.frame.width;
  return { x: map.frame.x + (clientX - box.x) / scale, y: map.frame.y + (clientY - box.y) / scale };
}

function drawMap(faulty) {
  const { frame, sections, picture } = map;
  const stage = byId("stage");
  const scale = view.zoom * Math.min((stage.offsetWidth - 24) / frame.width, (stage.offsetHeight - 24) / frame.height);
  Object.assign(byId("sheet").style, { width: `${frame.width * scale}px`, height: `${frame.height * scale}px` });
  byId("picture").hidden = !picture;
  if (picture && byId("picture").src !== picture.url) byId("picture").src = picture.url;
  const at = ({ x, y }) => `${(x - frame.x) * scale} ${(y - frame.y) * scale}`;
  const radius = Math.max(8, Math.min(15, (frame.width * scale) / 45));

  const border = ([a, b]) => {
    const lines = ["target", "edging", "line"].map((part) => shape("path", { class: part, d: `M${at(a)}L${at(b)}` }));
    const kinds = [a, b].map((end) => kindOf(end.id)).sort();
    const ends = { "data-from": sections.indexOf(a), "data-to": sections.indexOf(b), "data-kinds": kinds.join(" ") };
    return shape("g", { class: `border${[a, b].includes(view.chosen) ? " chosen" : ""}`, ...ends }, ...lines);
  };
  const marker = (section, index) => {
    const made = shape(
      "g",
      { class: "section", transform: `translate(${at(section)})`, "font-size": radius * 0.85, "data-index": index },
      shape("title", {}, section.name || settings.names[section.id] || section.id),
      shape("circle", { class: "halo", r: radius + 8 }),
      shape("circle", { class: "disc", r: radius }),
      shape("text", {}, section.id),
      shape("text", { class: "name", y: radius * 1.7 }, section.name ?? ""),
    );
    for (const column of ["id", ...settings.columns.slice(5)]) made.dataset[column] = section[column] ?? "";
    made.dataset.kind = kindOf(section.id);
    made.classList.toggle("chosen", section === view.chosen);
    made.classList.toggle("faulty", faulty.has(section.id));
    return made;
  };
  const borders = pairs(sections).filter(([a, b]) => areJoined(a, b));
  byId("drawing").replaceChildren(...borders.map(border), ...sections.map(marker));
  byId("counts").textContent = say("editor_counts", { sections: sections.length, borders: borders.length });
}

function offerIds(select, ids) {
  const before = select.value;
  select.replaceChildren(...ids.map((id) => new Option(`${id} · ${settings.names[id]}`, id)));
  if (ids.includes(before)) select.value = before;
}

function drawChosen() {
  const { chosen } = view;
  byId("chosen").hidden = !chosen;
  for (const input of chosen ? document.querySelectorAll("[data-field]") : []) {
    const { field } = input.dataset;
    if (field === "id" && settings.ids.length) offerIds(input, [chosen.id, ...freeIds()]);
    if (field === "name") input.placeholder = settings.names[chosen.id] ?? "";
    input.value = field === "neighbours" ? chosen.neighbours.join(" ") : (chosen[field] ?? "");
  }
}

function drawFaults(found) {
  byId("verdict").textContent = say(found.length ? "editor_faults" : "editor_no_fault");
  byId("verdict").className = found.length ? "bad" : "good";
  const items = found.map(({ text, ids }) => {
    const item = Object.assign(document.createElement("li"), { textContent: text });
    item.dataset.about = ids[0] ?? "";
    return item;
  });
  byId("faults").replaceChildren(...items);
}

export function draw() {
  if (!map.sections.includes(view.chosen)) view.chosen = null;
  const found = faults();
  const tool = ticked("tool").value;
  document.body.className = tool;
  for (const panel of document.querySelectorAll("[data-tool]")) panel.hidden = panel.dataset.tool !== tool;
  byId("undo").disabled = !history.done.length;
  byId("redo").disabled = !history.undone.length;
  byId("fit").hidden = !(map.picture && map.sections.length);
  if (settings.ids.length) offerIds(byId("next"), freeIds());
  drawMap(new Set(found.flatMap((one) => one.ids)));
  drawChosen();
  drawFaults(found);
}

export function complain(text = "") {
  Object.assign(byId("problem"), { textContent: text, hidden: !text });
}
