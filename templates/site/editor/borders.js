// Which sections are neighbours.
import { fault } from "settings";

export const areJoined = (a, b) => a.neighbours.includes(b.id) || b.neighbours.includes(a.id);
export const pairs = (sections) => sections.flatMap((a, at) => sections.slice(at + 1).map((b) => [a, b]));

export function join(a, b) {
  a.neighbours = [...new Set([...a.neighbours, b.id])];
  b.neighbours = [...new Set([...b.neighbours, a.id])];
}

export function part(a, b) {
  a.neighbours = a.neighbours.filter((id) => id !== b.id);
  b.neighbours = b.neighbours.filter((id) => id !== a.id);
}

/** The pairs that have no other section in or near the circle between them. A grid's diagonals are left out. */
export function closePairs(sections) {
  const squared = (a, b) => (a.x - b.x) ** 2 + (a.y - b.y) ** 2;
  const isBetween = (c, a, b) => c !== a && c !== b && squared(a, c) + squared(b, c) < 1.1 * squared(a, b);
  return pairs(sections).filter(([a, b]) => !sections.some((c) => isBetween(c, a, b)));
}

export function reachable(sections, starts) {
  const found = new Set(starts);
  for (const from of found) {
    for (const other of sections) if (areJoined(from, other)) found.add(other);
  }
  return found;
}

/** As `border_faults` in pbm/engine/board.py. */
export function borderFaults(sections, mayBeOneWay = () => false) {
  const listed = new Map(sections.map((section) => [section.id, section.neighbours]));
  return sections.flatMap(({ id: place, neighbours }, at) => [
    ...(sections.findIndex((one) => one.id === place) < at ? [fault("map_repeated_id", { place })] : []),
    ...neighbours.flatMap((other) => {
      if (other === place) return fault("map_own_neighbour", { place });
      if (!listed.has(other)) return fault("map_unknown_neighbour", { place, other });
      const isSound = listed.get(other).includes(place) || mayBeOneWay(place, other);
      return isSound ? [] : fault("map_one_way", { place, other });
    }),
  ]);
}
