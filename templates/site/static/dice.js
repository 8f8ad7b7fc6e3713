// Checks a dice.json as `pbm verify` does. docs/dice.md describes the method.
(() => {
  const byId = (id) => document.getElementById(id);
  const texts = JSON.parse(byId("texts").textContent);
  const titles = new Map(Object.entries(texts.titles));
  const say = (key, values = {}) => texts[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
  const utf8 = (text) => new TextEncoder().encode(text);
  const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  let hashes = [];

  function element(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  }

  function face(seed, label, die, sides) {
    const unbiased = 2n ** 256n - (2n ** 256n % BigInt(sides));
    for (let message = `${label}#${die}`; ; message += "+") {
      const number = BigInt(`0x${hex(globalThis.hashing.hmac(utf8(seed), utf8(message)))}`);
      if (number < unbiased) return Number(number % BigInt(sides)) + 1;
    }
  }

  function follows(roll, seeds) {
    const seed = seeds[roll.seed]?.seed;
    if (seed === undefined) return false;
    return roll.physical || roll.faces.every((shown, at) => shown === face(seed, roll.label, at + 1, roll.sides));
  }

  function read(text) {
    const isSeed = (one) => typeof one.seed === "string" && typeof one.commitment === "string";
    const isRoll = ({ label, sides, seed, faces, physical }) =>
      typeof label === "string" &&
      typeof physical === "boolean" &&
      [sides, seed, ...faces].every(Number.isInteger) &&
      sides > 0 &&
      faces.length > 0;
    try {
      const dice = JSON.parse(text);
      return dice.seeds.every(isSeed) && dice.rolls.every(isRoll) ? dice : null;
    } catch {
      return null;
    }
  }

  function announce(box, isGood, lines) {
    box.hidden = !lines.length;
    box.className = `verdict ${isGood ? "good" : "bad"}`;
    box.replaceChildren(...lines.map((line) => element("span", "", line)));
  }

  function row(roll, isSound) {
    const faces = element("td", "number", ...roll.faces.map((shown) => element("span", "die", shown)));
    const title = element("td", "", titles.get(roll.label) ?? roll.label);
    const sides = element("td", "quiet", `d${roll.sides}`);
    const mark = element("td", "number", isSound ? (roll.physical ? texts.real : "✓") : "✗");
    return Object.assign(element("tr", isSound ? "good" : "bad", title, faces, sides, mark), { title: roll.label });
  }

  function check(text) {
    const dice = read(text);
    byId("result").hidden = !dice;
    if (!dice) return announce(byId("verdict"), false, [say("unreadable")]);
    hashes = dice.seeds.map(({ seed }) => hex(globalThis.hashing.sha256(utf8(seed))));
    const sound = dice.rolls.map((roll) => follows(roll, dice.seeds));
    const faults = [
      ...dice.seeds.filter((seed, at) => seed.commitment !== hashes[at]).map((seed) => say("seed_mismatch", seed)),
      ...dice.rolls.filter((_, at) => !sound[at]).map((roll) => say("roll_mismatch", roll)),
    ];
    const physical = dice.rolls.filter((roll) => roll.physical).length;
    const summary = [say("sound", { rolled: dice.rolls.length - physical })];
    if (physical) summary.push(say("physical", { physical }));
    announce(byId("verdict"), !faults.length, faults.length ? faults : summary);
    byId("hashes").replaceChildren(...hashes.map((hash) => element("code", "", hash)));
    byId("rolls").replaceChildren(...dice.rolls.map((roll, at) => row(roll, sound[at])));
    compare();
  }

  // A mail program may break the hash across lines, and a reader may copy the words round it.
  function compare() {
    const pasted = byId("mailed").value.toLowerCase().replace(/[\s>]/g, "");
    const matches = hashes.some((hash) => pasted.includes(hash));
    announce(byId("compared"), matches, pasted ? [say(matches ? "same" : "different")] : []);
  }

  const published = byId("published");
  const checkPublished = () => {
    byId("file").value = "";
    check(published.selectedOptions[0].dataset.dice);
  };
  published?.addEventListener("change", checkPublished);
  byId("mailed").addEventListener("input", compare);
  byId("mailed-file").addEventListener("change", async ({ target }) => {
    byId("mailed").value = target.files.length ? await target.files[0].text() : "";
    compare();
  });
  byId("file").addEventListener("change", async ({ target }) => {
    if (!target.files.length) return;
    if (published) published.selectedIndex = -1;
    check(await target.files[0].text());
  });
  if (published) checkPublished();
})();
