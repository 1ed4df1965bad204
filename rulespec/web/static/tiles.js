// Tiles and shaped pieces, as the server drew them. A cell is 100 across.

import { svg } from "./dom.js";
import { build } from "./faces.js";

const SQUARE_EM = { tile: 4, worded: 3.6, marked: 1.8, plain: 0.85 }; // of one square, off the board
const ANGLES = {
  square: { up: 0, right: 90, down: 180, left: 270 },
  hex: { up_right: 30, right: 90, down_right: 150, down_left: 210, left: 270, up_left: 330 },
};
const DIRECTIONS = ["up", "up_right", "right", "down_right", "down", "down_left", "left", "up_left"];
const TO_A_SIDE = 31;

export const drawParts = ([, , parts]) => svg("g", { class: "drawn" }, parts.map(build));

// Its `body` is what shows that it is on offer.
export function tileParts({ drawing, has_sides: hasSides }) {
  const [x, y, width, height] = drawing[1].viewBox.split(" ").map(Number);
  return [svg("rect", { class: hasSides ? "body sided" : "body", x, y, width, height }), drawParts(drawing)];
}

// A piece by itself, among text. All the squares of shapes are of one size.
export function looseTile(drawn) {
  const body = drawn.querySelector(".body");
  const view = ["x", "y", "width", "height"].map((name) => body.getAttribute(name));
  const framed = svg("svg", { class: "loose-tile", viewBox: view.join(" ") }, drawn);
  const texts = [...drawn.querySelectorAll("text")].map((text) => text.textContent);
  const writing = texts.some((text) => text.length > 2) ? "worded" : texts.length ? "marked" : "plain";
  framed.style.width = `${(view[2] / 100) * SQUARE_EM[body.matches(".sided") ? "tile" : writing]}em`;
  return framed;
}

export function sideAt(layout, direction) {
  const angle = ((ANGLES[layout]?.[direction] ?? NaN) * Math.PI) / 180;
  return Number.isNaN(angle) ? [0, 0] : [TO_A_SIDE * Math.sin(angle), -TO_A_SIDE * Math.cos(angle)];
}

// Something to press for each side of a tile that is among the ids.
export const sideHandles = (layout, ids) =>
  DIRECTIONS.flatMap((direction, number) => {
    if (!ids.includes(`direction:${number}`)) return [];
    const [cx, cy] = sideAt(layout, direction);
    return [svg("circle", { class: "handle", cx, cy, r: 16, "data-id": `direction:${number}`, "aria-label": direction })];
  });
