// The faults of a map, as pbm/games/territories/file_faults.py finds them.
import { borderFaults, reachable } from "borders";
import { fault, settings } from "settings";

const RESERVED = ["wilds", "settlement", "city", "mixed", "pit", "all", "none"];

export const kindOf = () => "";
export const mayJoin = () => true;

function shapeFaults(sections, named) {
  const reached = reachable(sections, sections.slice(0, 1));
  const cutOff = sections.find((section) => !reached.has(section));
  const { starts } = settings.game;
  const rim = sections.filter((section) => section.edge === "yes");
  const taken = starts.filter(Boolean).map((typed) => named(typed));
  const free = rim.filter((section) => !taken.includes(section));
  const isShort = !rim.length || free.length < starts.length - taken.length;
  return [
    ...(cutOff ? [fault("land_cut_off", { place: cutOff.id, other: sections[0].id })] : []),
    ...sections.flatMap((section) => {
      const first = sections.find(({ x, y }) => x === section.x && y === section.y);
      return first === section ? [] : fault("land_same_spot", { place: section.id, other: first.id });
    }),
    ...(isShort ? [fault("land_rim_too_short", { fields: rim.length, players: starts.length })] : []),
  ];
}

/** Fields that the campaign's other tables name. */
function lacking(named) {
  const { starts, scored, scenes } = settings.game;
  const inScenes = scenes.map((cell) => !named(cell) && cell.split(/\s+/).find((typed) => !named(typed)));
  const unknown = [...starts, ...scored, ...inScenes].filter((typed) => typed && !named(typed));
  return [...new Set(unknown)].map((typed) => fault("land_lacks_field", { typed }));
}

export function faults(sections, named) {
  const isWrong = ({ id }) => !/^[\p{L}\p{N}]+$/u.test(id.replaceAll("-", "")) || RESERVED.includes(id);
  const found = [
    ...sections.filter(isWrong).map(({ id }) => fault("land_id_wrong", { typed: id }, [id])),
    ...borderFaults(sections),
  ];
  return found.length ? found : [...shapeFaults(sections, named), ...lacking(named)];
}
