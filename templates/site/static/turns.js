// Arrow keys step through the turns. On a map, the chosen section stays chosen from one turn to the next.
(() => {
  const KEYS = { ArrowLeft: "prev", ArrowRight: "next" };
  document.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select")) return;
    document.querySelector(`.stepper [rel="${KEYS[event.key]}"]`)?.click();
  });

  const board = document.querySelector(".board");
  if (!board) return;
  const map = board.querySelector(".map");
  const list = board.querySelector("select");
  const zoom = board.querySelector(".zoom");
  const links = [...map.querySelectorAll("a")];
  const idOf = (link) => link.getAttribute("href").slice("#section-".length);
  const linkTo = (id) => links.find((link) => idOf(link) === id);

  function choose(id) {
    for (const link of links) link.classList.toggle("chosen", idOf(link) === id);
    for (const card of board.querySelectorAll(".section")) card.classList.toggle("chosen", card.id === `section-${id}`);
    list.value = id;
    // Not the card's own id, which would make the next page scroll to it.
    for (const step of document.querySelectorAll(".stepper a, .turns a")) {
      step.hash = id && `at-${encodeURIComponent(id)}`;
    }
  }

  function centre(id) {
    const frame = map.getBoundingClientRect();
    const box = (linkTo(id) ?? map.firstElementChild).getBoundingClientRect();
    map.scrollBy(box.x - frame.x + (box.width - frame.width) / 2, box.y - frame.y + (box.height - frame.height) / 2);
  }

  board.addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="#section-"]');
    if (!link) return;
    event.preventDefault();
    choose(idOf(link));
    if (!map.contains(link)) centre(idOf(link));
  });
  list.addEventListener("change", () => {
    choose(list.value);
    centre(list.value);
  });
  zoom.addEventListener("click", () => {
    zoom.setAttribute("aria-pressed", map.classList.toggle("zoomed"));
    centre(list.value);
  });
  board.querySelector(".controls").hidden = false;
  const wanted = decodeURIComponent(location.hash.replace(/^#(at|section)-/, ""));
  choose(linkTo(wanted) ? wanted : "");
})();
