// The whole table: boards, what lies before each player, and what lies in the middle.

import { drawBoard } from "./boards.js";
import { html } from "./dom.js";
import { drawCard } from "./faces.js";
import { cardWidth, drawBack, drawPiece, framed } from "./pieces.js";

const MOST_BACKS = 4;
const MOST_AT_FULL_SIZE = 6;
const MOST_UNFOLDED = 13;
const MOST_UNFOLDED_IN_A_PILE = 3; // of cards with faces
const MOST_UNFOLDED_FACES = 30; // enough for a supply
const unfolded = new Set(); // the titles of the large heaps that the reader has opened

// Among many pieces, or cards with faces, copies that lie side by side are drawn once, with their number.
function runsOf({ pieces, shape }) {
  const isSupply = shape === "bag" && pieces.length > MOST_UNFOLDED_FACES;
  const runs = [];
  for (const piece of pieces) {
    const last = runs.at(-1)?.[0];
    const isLikeInAllButNumber = piece.card && last?.sort === piece.sort && `${last.counters}` === `${piece.counters}`;
    const isCopy = (last?.id === piece.id && last.name === piece.name) || (isSupply && isLikeInAllButNumber);
    if (isCopy && (piece.card || pieces.length > MOST_AT_FULL_SIZE)) runs.at(-1)[1] += 1;
    else runs.push([piece, 1]);
  }
  return runs;
}

function drawRun([piece, copies]) {
  if (piece.card && piece.shape === "card") return drawCard(piece, copies);
  return [framed(drawPiece(piece), piece.shape === "card" && cardWidth(piece)), copies > 1 && `×${copies} `];
}

function drawHeap(heap, isMine = false) {
  const backs =
    heap.face_down > MOST_BACKS
      ? [drawBack(heap.back, heap.face_down)]
      : Array.from({ length: heap.face_down }, () => drawBack(heap.back));
  const count = heap.pieces.length + heap.face_down;
  const isCrowded = !isMine && heap.pieces.length > MOST_AT_FULL_SIZE;
  const order = heap.shape === "pile" && heap.pieces.length > 1 ? ", top last" : "";
  const alike = runsOf(heap);
  const isPile = heap.shape === "pile";
  const hasFaces = heap.pieces.some((piece) => piece.card);
  const most = !hasFaces ? MOST_UNFOLDED : isPile ? MOST_UNFOLDED_IN_A_PILE : MOST_UNFOLDED_FACES;
  const folds = (!isMine || (isPile && hasFaces)) && alike.length > most;
  const ontoggle = (event) => unfolded[event.target.open ? "add" : "delete"](heap.title);
  const folding = folds ? { open: unfolded.has(heap.title), ontoggle } : {};
  return html(
    folds ? "details" : "div",
    {
      class: `heap ${heap.changed ? "changed" : ""} ${isCrowded ? "crowded" : ""}`,
      title: heap.about || null,
      "data-id": heap.id || null,
      ...folding,
    },
    html(
      folds ? "summary" : "span",
      { class: "label" },
      heap.title,
      count > 1 && heap.shape !== "set" && ` (${count}${order})`,
      folds && isPile && html("span", { class: "things top" }, drawRun([{ ...heap.pieces.at(-1), id: "" }, 1])),
    ),
    html(
      "div",
      { class: "things" },
      backs.map((back) => framed(back, heap.back === "card" && 70)),
      alike.map(drawRun),
      heap.value && html("span", { class: "figure" }, heap.value),
      heap.parts.map((part) => drawHeap(part)),
      !count &&
        !heap.value &&
        !heap.parts.length &&
        html("span", { class: "nothing" }, heap.shape === "value" ? "–" : "empty"),
    ),
  );
}

const isWorthShowing = (heap) =>
  heap.pieces.length || heap.face_down || heap.value || heap.parts.length || heap.shape === "bag";

function drawPlayer(area, seat, page) {
  const decides = page.deciders.includes(seat);
  return html(
    "section",
    { class: `area player ${decides ? "decides" : ""} ${area.is_mine ? "mine" : ""}`, "aria-label": area.title },
    html(
      "h3",
      { "data-id": area.token.id, "aria-label": area.title },
      framed(drawPiece({ ...area.token, id: "" })),
      area.title,
      html("small", {}, area.is_mine && page.step === null ? "you" : page.seats[seat] === "bot" ? "bot" : ""),
      decides && html("span", { class: "badge" }, "to decide"),
    ),
    area.heaps.filter(isWorthShowing).map((heap) => drawHeap(heap, area.is_mine)),
  );
}

function drawRoll({ face, text }) {
  const piece = { name: face, label: face, shape: /^-?\d+$/.test(face) ? "die" : "coin", size: 1 };
  return html(
    "div",
    { class: "heap", title: text },
    html("span", { class: "label" }, "last by chance"),
    framed(drawPiece(piece)),
  );
}

export function drawTable(page) {
  const { boards, players, shared } = page.scene;
  const edge = (heaps) =>
    heaps.length > 0 &&
    html(
      "div",
      { class: "edge" },
      heaps.map((heap) => drawHeap(heap)),
    );
  const middle = shared.map((area, n) => [
    n > 0 && html("h3", {}, area.title),
    area.heaps.filter(isWorthShowing).map((heap) => drawHeap(heap)),
  ]);
  const things = [middle, page.roll && drawRoll(page.roll)].flat(Infinity).filter(Boolean);
  return html(
    "div",
    { class: boards.length ? "spread with-board" : "spread" },
    boards.length > 0 &&
      html(
        "div",
        { class: "boards" },
        boards.map((board) => [
          board.title && html("h3", {}, board.title),
          edge(board.above),
          drawBoard(board),
          edge(board.below),
        ]),
      ),
    html(
      "div",
      { class: "areas" },
      players.map((area, seat) => drawPlayer(area, seat, page)),
      things.length > 0 && html("section", { class: "area middle", "aria-label": "The middle of the table" }, things),
    ),
  );
}
