// The faults of a map, as `faults_in` in pbm/games/ludus/players/enrolment.py finds them.
import { areJoined, borderFaults, reachable } from "borders";
import { fault, settings } from "settings";

const CAMPS = ["1", "2", "9", "30"];
const ENTRANCES = ["N", "E", "S", "W", "NB", "SWB"];

export const kindOf = (id) => (CAMPS.includes(id) ? "camp" : ENTRANCES.includes(id) ? "entrance" : "district");
export const mayJoin = (a, b) => [kindOf(a), kindOf(b)].sort().join() !== "camp,district";
const inFull = (id) => `${settings.names[id]} (${id})`;

function cityFaults(sections, camps) {
  if (!camps.length) return [fault("map_without_camp")];
  const reached = reachable(sections, camps);
  return sections.flatMap((section) => {
    const place = section.id;
    if (!camps.includes(section)) return reached.has(section) ? [] : fault("map_unreachable", { place });
    const beside = (kind) => sections.find((other) => kindOf(other.id) === kind && areJoined(section, other))?.id;
    if (beside("district")) return fault("map_camp_touches_district", { place, other: beside("district") });
    return beside("entrance") ? [] : fault("map_camp_without_entrance", { place });
  });
}

export function faults(sections) {
  const camps = sections.filter((section) => kindOf(section.id) === "camp");
  const found = borderFaults(sections, (place, other) => kindOf(place) === "camp" && kindOf(other) !== "camp");
  const lacking = settings.game.camps.filter((id) => !camps.some((camp) => camp.id === id));
  const names = camps.map((camp) => inFull(camp.id));
  return [
    ...(found.length ? found : cityFaults(sections, camps)),
    ...lacking.map((id) => fault("not_a_camp", { place: inFull(id), camps: names })),
  ];
}
