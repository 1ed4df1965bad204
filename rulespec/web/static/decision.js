// Makes a decision: things on the table become buttons, and the other choices are listed in the game's words.

import { button, byId, html } from "./dom.js";

const elementsOf = (ids) =>
  [...byId("table").querySelectorAll("[data-id]")].filter((element) => ids.includes(element.dataset.id));

function makeButton(element, onPress) {
  element.setAttribute("role", "button");
  element.setAttribute("tabindex", "0");
  element.dataset.focus = element.dataset.id;
  const press = (event) => {
    event.stopPropagation();
    event.preventDefault();
    onPress();
  };
  element.addEventListener("click", press);
  element.addEventListener("keydown", (event) => (event.key === "Enter" || event.key === " ") && press(event));
}

// `trail` has the options picked so far. `act` can `take` an option, go `back` to a step, and ask `why`.
export function offer(menu, trail, act) {
  const buttons = [];
  let isOnTable = false;
  menu.options.forEach((option, position) => {
    const take = () => act.take(option, position);
    const elements = elementsOf(option.targets).filter((element) => !element.classList.contains("offered"));
    for (const element of elements) {
      element.classList.add("offered");
      element.closest("details")?.setAttribute("open", "");
      makeButton(element, take);
    }
    isOnTable ||= elements.length > 0;
    if (option.role === "button" || (option.role === "thing" && !elements.length))
      buttons.push(button(option.text, take, { class: "choice" }));
  });
  trail.forEach((option, step) => {
    for (const element of elementsOf(option.targets)) {
      element.classList.add("picked");
      if (!element.classList.contains("offered")) makeButton(element, () => act.back(step));
    }
  });
  byId("table").onclick = (event) => {
    const [piece, cell] = ["[data-id]", ".cell"].map((selector) => event.target.closest(selector));
    if (piece) act.elsewhere([piece.dataset.id, cell?.dataset.id].filter(Boolean));
  };
  if (buttons.every((one) => /^\d+$/.test(one.textContent)))
    buttons.sort((one, other) => one.textContent - other.textContent);
  const lead = menu.picked.length ? `${menu.picked.join(", ")}${menu.wanted ? ". Now pick" : ""}` : "Pick";
  const needsWords =
    menu.picked.length > 0 || (menu.wanted && (isOnTable || menu.options.some((option) => option.role === "thing")));
  return [
    menu.prompt && html("p", { class: "prompt" }, menu.prompt),
    needsWords &&
      html(
        "p",
        { class: "step" },
        `${lead}${menu.wanted && ` ${menu.wanted}`}${isOnTable ? " from those outlined on the table" : ""}.`,
      ),
    html("div", { class: "buttons" }, buttons),
    html(
      "div",
      { class: "buttons minor" },
      trail.length > 0 && button("Back", () => act.back(trail.length - 1)),
      button("Hint", act.hint),
      button("Why not…?", act.why),
    ),
  ];
}

// The arrow keys move to the nearest thing on offer in their direction.
export function steer(event) {
  const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (!way || !event.target.matches(".offered, .picked")) return;
  event.preventDefault();
  const centre = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const [x, y] = centre(event.target);
  const costs = [...document.querySelectorAll(".offered")].flatMap((element) => {
    const [dx, dy] = [centre(element)[0] - x, centre(element)[1] - y];
    const ahead = dx * way[0] + dy * way[1];
    return ahead > 4 ? [[ahead + 3 * Math.abs(dx * way[1] + dy * way[0]), element]] : [];
  });
  costs.sort((one, other) => one[0] - other[0])[0]?.[1].focus();
}
