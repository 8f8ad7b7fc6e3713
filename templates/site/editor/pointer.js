// What a click or a drag on the map does, with each tool.
import { join, part } from "borders";
import { map, moveTo, remember } from "map";
import { folded, say, settings } from "settings";
import { byId, complain, draw, pointAt, ticked, view } from "view";

// In pixels. A hand that moves less than this meant a click.
const SLACK = 5;
let press = null;

/** Whether pbm could read this id, and tell it from the others. If not, the GM is told. */
export function isUsable(id, owner) {
  const isTaken = map.sections.some((other) => other !== owner && folded(other.id) === folded(id));
  if (!/^[\p{L}\d]+(-[\p{L}\d]+)*$/u.test(id)) complain(say("editor_id_wrong"));
  else if (isTaken) complain(say("editor_id_taken", { id }));
  else return true;
  return false;
}

/** The first id from this one that is free, counting up: A1, A2, A3. */
export function freeFrom(id) {
  const isTaken = map.sections.some((other) => folded(other.id) === folded(id));
  return isTaken ? freeFrom(id.replace(/\d*$/, (digits) => Number(digits) + 1)) : id;
}

function add(point) {
  const next = byId("next");
  const id = next.value.trim();
  if (settings.ids.length && !id) return complain(say("editor_all_placed"));
  if (!isUsable(id)) return;
  remember();
  view.chosen = moveTo({ id, neighbours: [] }, point);
  map.sections.push(view.chosen);
  if (settings.ids.length) next.selectedIndex += 1;
  else next.value = freeFrom(id);
}

function paint(section) {
  const brush = ticked("brush");
  if (!(brush && section) || section[brush.dataset.column] === brush.value) return;
  rememberOnce();
  section[brush.dataset.column] = brush.value;
}

function rememberOnce() {
  if (!press.hasChanged) remember();
  press.hasChanged = true;
}

function sectionUnder({ clientX, clientY }) {
  return map.sections[document.elementFromPoint(clientX, clientY)?.closest(".section")?.dataset.index];
}

function click(event) {
  const { section, border, tool } = press;
  if (tool === "place" && !section) return add(pointAt(event));
  if (tool === "join" && section && view.chosen && section !== view.chosen) {
    remember();
    join(view.chosen, section);
  } else if (tool === "join" && border) {
    remember();
    part(map.sections[border.from], map.sections[border.to]);
  }
  view.chosen = tool === "join" && section === view.chosen ? null : section;
}

const sheet = byId("sheet");
sheet.addEventListener("pointerdown", (event) => {
  if (event.button) return;
  // A name that is still being typed belongs to the section chosen so far.
  const border = event.target.closest(".border")?.dataset;
  document.activeElement.blur();
  complain();
  press = { start: event, section: sectionUnder(event), border, tool: ticked("tool").value };
  sheet.setPointerCapture(event.pointerId);
  if (press.tool === "paint") paint(press.section);
});
sheet.addEventListener("pointermove", (event) => {
  if (!press) return;
  press.isDrag ||= Math.hypot(event.clientX - press.start.clientX, event.clientY - press.start.clientY) > SLACK;
  if (!press.isDrag) return;
  if (press.tool === "paint") {
    paint(sectionUnder(event));
  } else if (press.section) {
    rememberOnce();
    moveTo(press.section, pointAt(event));
  } else {
    byId("stage").scrollBy(-event.movementX, -event.movementY);
  }
  draw();
});
sheet.addEventListener("pointerup", (event) => {
  if (press && !press.isDrag) click(event);
  press = null;
  draw();
});
sheet.addEventListener("pointercancel", () => {
  press = null;
});
