// Lets one press do one thing. The rest of a double click, a double tap or a held key would otherwise land on
// whatever is drawn next, before anyone has seen it.

const QUIET_MS = 500; // after a press, the usual longest gap in a double click
const TO_SEE_MS = 300; // after something new is drawn under the pointer
const REACH_PX = { touch: 16, other: 2 }; // how far the second press may stray from the first
const CONTROLS = "button:not([data-repeats]), [role=button]";

let last = null; // the last press: its time and, unless it was a key's, its place
let timer = 0;

const isUnder = ({ x, y, reach }, element) => {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return x >= left - reach && x <= right + reach && y >= top - reach && y <= bottom + reach;
};

function release() {
  for (const element of document.querySelectorAll("[aria-disabled]")) element.removeAttribute("aria-disabled");
}

function hold(elements, milliseconds) {
  release();
  for (const element of elements) element.setAttribute("aria-disabled", "true");
  clearTimeout(timer);
  timer = setTimeout(release, milliseconds);
}

// Called after each drawing. Whatever now lies where the last press fell takes none for a moment.
export function holdBack(isNewDecision) {
  if (!last) return;
  const quiet = last.time + QUIET_MS - performance.now();
  const controls = [...document.querySelectorAll(CONTROLS)];
  if (last.place) {
    const under = controls.filter((element) => isUnder(last.place, element));
    const wait = Math.max(quiet, isNewDecision ? TO_SEE_MS : 0);
    if (wait > 0) hold(under, wait);
  } else if (isNewDecision && quiet > 0) {
    hold(
      controls.filter((element) => element === document.activeElement),
      quiet,
    );
  }
}

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function onClick(event) {
  if (event.target.closest("input, select, label, summary, [data-repeats]")) return;
  if (event.detail > 1 || event.target.closest("[aria-disabled]")) swallow(event);
  if (event.detail === 0) return; // it came from a key
  const reach = REACH_PX[event.pointerType] ?? REACH_PX.other;
  last = { time: performance.now(), place: { x: event.clientX, y: event.clientY, reach } };
  setTimeout(holdBack); // a dialog that closes uncovers the table without a drawing
}

function onKey(event) {
  if (!["Enter", " "].includes(event.key) || !event.target.matches(CONTROLS)) return;
  if (event.repeat || event.target.matches("[aria-disabled]")) swallow(event);
  else last = { time: performance.now() };
}

addEventListener("click", onClick, { capture: true });
addEventListener("keydown", onKey, { capture: true });
