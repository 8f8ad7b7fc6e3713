// A game's own rules for a map. They repeat those of its `check`, so that faults show while the GM draws.
import { borderFaults } from "borders";

export const faults = (sections) => borderFaults(sections);
export const mayJoin = () => true;
export const kindOf = () => "";
