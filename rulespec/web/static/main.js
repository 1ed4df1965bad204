// Keeps the page in step with the server, which knows the rules. The page knows none.

import { connect } from "./connection.js";
import { offer, steer } from "./decision.js";
import { showLinks, showRules, showSetup } from "./dialogs.js";
import { button, byId, html, put, withCode } from "./dom.js";
import { closeLarge, keepFaces } from "./faces.js";
import { holdBack } from "./presses.js";
import { drawTable } from "./table.js";

let page = null; // the last table that the server sent
let menu = null; // the step of the decision that is showing
let trail = []; // the options picked on the way to it, each with the menu that it was picked from
let isLost = false;

const send = connect(receive, (isForGood) => {
  isLost = !isForGood;
  if (isForGood) put(byId("status"), "No way in");
  else if (page) draw();
});
const ask = (type, details = {}) =>
  send({ type, seat: page.step === null ? page.seat : undefined, moment: page.moment, ...details });
const advise = (...parts) => put(byId("advice"), parts);

function receive(message) {
  if (message.type === "table") {
    const isSameDecision = page?.moment === message.moment && menu && message.menu;
    if (!isSameDecision) {
      menu = message.menu;
      trail = [];
    }
    if (page?.moment !== message.moment || !page) advise();
    page = message;
    isLost = false;
    draw(!isSameDecision);
  } else if (
    message.type === "menu" &&
    message.moment === page.moment &&
    message.menu.path.length === trail.length + 1
  ) {
    trail.push({ ...menu.options[message.menu.path.at(-1)], from: menu });
    menu = message.menu;
    advise();
    draw();
  } else if (message.type === "why") {
    advise(message.text, message.refusals.map(drawRefusal));
  } else if (message.type === "hint" && message.moment === page.moment) {
    advise(message.text);
  } else if (message.type === "refused") {
    advise(html("p", { class: "refused" }, withCode(message.text)));
  } else if (message.type === "saved") {
    html("a", { href: URL.createObjectURL(new Blob([message.text])), download: "match.save.json" }).click();
  }
}

const drawRefusal = ({ heading, about, reasons }) => [
  html("p", {}, html("strong", {}, heading), " ", about),
  reasons.length > 0 &&
    html(
      "ul",
      {},
      reasons.map((reason) => html("li", {}, withCode(reason))),
    ),
];

const act = {
  take: (option, position) => ask(option.is_final ? "choose" : "pick", { path: [...menu.path, position] }),
  back(step) {
    menu = trail[step].from;
    trail = trail.slice(0, step);
    draw();
  },
  // Where a piece was picked first, another that could have been starts afresh. Anything else is a question.
  elsewhere(ids) {
    if (menu.is_midway) return advise("That does not go with what you have picked. Click one of those to put it back.");
    const position = trail[0]?.from.options.findIndex(
      (one) => !one.is_final && one.targets.some((id) => ids.includes(id)),
    );
    if (!(position >= 0) || !trail[0].targets.length) return ask("why", { targets: ids });
    act.back(0);
    act.take(menu.options[position], position);
  },
  why: () => ask("why"),
  hint: () => (advise("Thinking…"), ask("hint")),
};

function stepper() {
  const [last, step] = [page.steps - 1, page.step ?? page.steps - 1];
  const go = (to) => ask("replay", { step: Math.max(0, Math.min(to, last)) });
  const slider = { type: "range", min: 0, max: last, value: step, "aria-label": "Step", "data-focus": "step" };
  return [
    html("p", { class: "step" }, `Step through the match: ${step} of ${last}`),
    html("input", { ...slider, onchange: (event) => go(Number(event.target.value)) }),
    html(
      "div",
      { class: "buttons minor" },
      [
        ["Start", 0],
        ["Previous", step - 1],
        ["Next", step + 1],
        ["End", last],
      ].map(([words, to]) => button(words, () => go(to), { "data-repeats": true })),
    ),
    html(
      "div",
      { class: "buttons" },
      page.is_closed && page.host && button("Rematch", () => ask("rematch"), { class: "choice" }),
      page.is_closed
        ? button("Download", () => ask("download"))
        : button("Return to the match", () => ask("replay"), { class: "choice" }),
    ),
  ];
}

function drawStory() {
  const moves = page.story.map((line) => ["choice", "story"].includes(line.tone));
  const lines = page.story.map((line, n) =>
    html("li", { class: `${line.tone} ${n >= moves.lastIndexOf(true) ? "latest" : ""}` }, line.text),
  );
  put(byId("story"), lines).scrollTop = byId("story").scrollHeight;
}

function drawFrame() {
  const { host, seat, scene } = page;
  document.title = `${menu ? "● " : ""}${page.title}`;
  put(byId("title"), page.title);
  put(
    byId("who"),
    page.step !== null ? "Replay" : seat === null ? "You are watching" : `You are ${scene.players[seat].title}`,
  );
  put(
    byId("tools"),
    button("Rules", () => showRules(page.rules)),
    !page.steps && button("Replay", () => ask("replay", { step: 0 })),
    seat !== null && page.step === null && button("Undo", () => ask("undo")),
    host && [
      button("Invite", () => showLinks(host.links)),
      button("New match", () => showSetup(host.form, (form) => ask("restart", form))),
    ],
  );
  put(
    byId("banners"),
    isLost && html("p", { class: "bad" }, "The connection is lost. Trying again; no move that was accepted is lost."),
    page.note && html("p", {}, withCode(page.note)),
    page.problems.map((problem) => html("pre", { class: "bad" }, problem)),
    host?.offer &&
      html(
        "p",
        {},
        host.offer,
        " ",
        button("Use the new rules", () => ask("adopt", { offer: host.offer })),
      ),
    host?.errors && html("pre", { class: "bad" }, host.errors),
  );
}

let wasInUse = false; // whether the keyboard was in the decision when it was last drawn

function draw(isNewDecision = false) {
  const focused = document.activeElement;
  if (focused !== document.body)
    wasInUse = focused.matches(":focus-visible") && Boolean(focused.closest("#table, #decision"));
  drawFrame();
  closeLarge();
  keepFaces(page.faces);
  put(byId("table"), drawTable(page)).onclick = null;
  put(byId("status"), page.status).classList.toggle("yours", Boolean(menu));
  put(byId("choices"), page.steps ? stepper() : menu && offer(menu, trail, act));
  drawStory();
  if (!focused.isConnected || focused === byId("status")) restoreFocus(focused);
  holdBack(isNewDecision);
}

function restoreFocus(focused) {
  const same = [...document.querySelectorAll("[data-focus]")].find(
    (one) => one.dataset.focus === focused.dataset.focus,
  );
  const first = wasInUse && (document.querySelector(".offered, #choices button") ?? byId("status"));
  ((same && !same.matches(".picked") ? same : first) || null)?.focus({ preventScroll: true });
}

addEventListener("keydown", (event) => {
  if (event.key === "Escape" && trail.length && !byId("dialog").open) act.back(trail.length - 1);
  steer(event);
});
