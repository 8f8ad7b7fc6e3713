// The map editor's buttons, fields and keys.
import { closePairs, join } from "borders";
import * as model from "map";
import { fileOf, openPicture } from "picture";
import { freeFrom, isUsable } from "pointer";
import { mayJoin } from "rules";
import { settings } from "settings";
import { byId, complain, draw, view } from "view";

const { map, history } = model;
let saved = model.asCsv();

function change(action) {
  model.remember();
  action();
}

function zoom(factor) {
  const stage = byId("stage");
  const before = view.zoom;
  view.zoom = Math.min(Math.max(before * factor, 1), 8);
  const kept = (scrolled, length) => ((scrolled + length / 2) * view.zoom) / before - length / 2;
  const middle = [kept(stage.scrollLeft, stage.clientWidth), kept(stage.scrollTop, stage.clientHeight)];
  draw();
  stage.scrollTo(...middle);
}

function save() {
  saved = model.asCsv();
  const href = URL.createObjectURL(new Blob([saved], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: "map.csv" }).click();
  byId("unfinished").hidden = !model.faults().length;
  byId("picture-step").hidden = !map.picture;
  byId("setting").textContent = `picture = ${JSON.stringify(map.picture?.name)}`;
  byId("saved").showModal();
}

/** Positions that the club measured on this picture stay. Any others are spread over it. */
async function show(file, isChange) {
  try {
    const picture = await openPicture(file);
    if (isChange) model.remember();
    const earlier = map.picture && map.frame;
    const hasFractions = map.sections.some(({ x, y }) => [x, y].some((n) => n < 10 && !Number.isInteger(n)));
    model.setPicture(picture);
    if (earlier) model.spread(earlier);
    else if (!settings.isOwn || hasFractions || (isChange && model.pictureFaults().length)) model.spread();
    if (!isChange) saved = model.asCsv();
    complain();
  } catch (error) {
    complain(error.message);
  }
  draw();
}

const actions = {
  open: () => byId("file").click(),
  undo: () => model.travel(history.done, history.undone),
  redo: () => model.travel(history.undone, history.done),
  "zoom-in": () => zoom(1.5),
  "zoom-out": () => zoom(1 / 1.5),
  save,
  fit: () => change(model.spread),
  remove: () => view.chosen && change(() => model.remove(view.chosen)),
  clear: () =>
    change(() => {
      map.sections = [];
      byId("next").value = settings.ids.length ? "" : "A1";
    }),
  suggest: () =>
    change(() => {
      for (const [a, b] of closePairs(map.sections)) if (mayJoin(a.id, b.id)) join(a, b);
    }),
};

function run(action) {
  const before = map.sections.map((section) => section.id);
  complain();
  action();
  draw();
  // A section that was put in the wrong place and taken back is the next to be placed.
  const freed = before.filter((id) => !map.sections.some((section) => section.id === id));
  if (freed.length === 1) byId("next").value = freed[0];
  else if (!settings.ids.length) byId("next").value = freeFrom(byId("next").value);
}

function edit({ target }) {
  const [section, field, value] = [view.chosen, target.dataset.field, target.value.trim()];
  if (field === "neighbours") change(() => model.setNeighbours(section, value));
  else if (field !== "id") change(() => Object.assign(section, { [field]: value }));
  else if (isUsable(value, section)) change(() => model.rename(section, value));
}

function actionOf(event) {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) {
    return { z: event.shiftKey ? actions.redo : actions.undo, y: actions.redo, s: save }[key];
  }
  const tool = document.querySelectorAll('[name="tool"]')[key - 1];
  const unchoose = () => Object.assign(view, { chosen: null });
  return tool ? () => tool.click() : { delete: actions.remove, backspace: actions.remove, escape: unchoose }[key];
}

for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", () => run(action));
for (const tool of document.querySelectorAll('[name="tool"]')) {
  tool.addEventListener("change", () => run(() => Object.assign(view, { chosen: null })));
}
byId("chosen").addEventListener("change", (event) => run(() => edit(event)));
byId("chosen").addEventListener("submit", (event) => event.preventDefault());
byId("faults").addEventListener("click", ({ target }) => {
  run(() => Object.assign(view, { chosen: map.sections.find((section) => section.id === target.dataset.about) }));
});
byId("file").addEventListener("change", async ({ target }) => {
  if (target.files.length) await show(target.files[0], true);
  target.value = "";
});
document.addEventListener("keydown", (event) => {
  const action = !byId("saved").open && !event.target.matches("input:not([type]), select") && actionOf(event);
  if (!action) return;
  event.preventDefault();
  run(action);
});
window.addEventListener("resize", draw);
window.addEventListener("beforeunload", (event) => {
  if (model.asCsv() !== saved) event.preventDefault();
});

if (!settings.ids.length) byId("next").value = freeFrom(map.sections.at(-1)?.id ?? "A1");
document.querySelector('[name="brush"]')?.click();
draw();
if (settings.picture) await show(fileOf(settings.picture), false);
