// The page is one document, so it must remember by itself where the viewer was in each entry of the browser's history.

const places = new Map();
let entry;

history.scrollRestoration = "manual";

/** Call it before the page is drawn for a new address. What it returns puts the viewer back, or at the top. */
export function changePlace() {
  places.set(entry, { top: scrollY, href: document.activeElement?.getAttribute("href") });
  // A new entry has no state.
  if (history.state === null) history.replaceState(`${performance.timeOrigin + performance.now()}`, "");
  entry = history.state;
  const { top = 0, href } = places.get(entry) ?? {};
  return () => {
    [...document.querySelectorAll("main a")].find((link) => href && link.getAttribute("href") === href)?.focus({ preventScroll: true });
    scrollTo(0, top);
  };
}

/** Whether the viewer has hold of a list in any way, so that it must not move under them. */
export function isInUse(list) {
  if (!list) return false;
  const selection = getSelection();
  const { top, bottom } = list.getBoundingClientRect();
  return (
    list.matches(":hover, :focus-within") ||
    list.scrollTop > 0 ||
    (scrollY > 0 && top < innerHeight && bottom > 0) ||
    (!selection.isCollapsed && list.contains(selection.anchorNode))
  );
}
