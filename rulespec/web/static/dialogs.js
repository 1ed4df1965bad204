// The rules, the links to pass on, and the form for a new match.

import { button, byId, html, openDialog, put } from "./dom.js";

const spaced = (name) => name.replaceAll("_", " ");

export function showRules(sections) {
  const entry = ([name, about]) => html("p", {}, name && html("strong", {}, `${name}. `), about);
  openDialog(
    "Rules",
    sections.map(({ heading, entries }) => [html("h3", {}, heading), entries.map(entry)]),
  );
}

export function showLinks(links) {
  const rows = links.map(([who, key]) => {
    const field = html("input", {
      readonly: true,
      value: new URL(`#${key}`, location.href),
      onfocus: () => field.select(),
    });
    return html("label", {}, html("span", {}, who), field);
  });
  const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  openDialog(
    "Invite",
    html("p", {}, "Give each player their own link, and nobody else's: it shows that seat's secrets."),
    rows,
    isLocal &&
      html("p", {}, "These work on this machine only. For other machines, start the server with --host 0.0.0.0."),
  );
}

const select = (values, chosen, attributes = {}) =>
  html(
    "select",
    attributes,
    values.map((value) => html("option", { value, selected: value === chosen }, value === "" ? "default" : value)),
  );

function optionField({ name, about, value, is_set: isSet, among }) {
  const field = among
    ? select(["", ...among], isSet ? value : "")
    : html("input", { value: isSet ? value : "", placeholder: "default" });
  const hint = html("small", {}, `${about} Now ${value}.`);
  return { name, field, row: html("label", {}, html("span", {}, spaced(name)), field, hint) };
}

export function showSetup(form, start) {
  const seats = html("div");
  const chosenSeats = () => [...seats.querySelectorAll("select")].map((one) => one.value);
  const seatRows = (count, names) =>
    put(
      seats,
      Array.from({ length: count }, (_, seat) =>
        html("label", {}, html("span", {}, `Seat ${seat + 1}`), select(form.seat_choices, names[seat] ?? form.seat_choices[1])),
      ),
    );
  seatRows(form.seats.length, form.seats);
  const players = select(form.counts, form.seats.length, {
    onchange: () => seatRows(Number(players.value), chosenSeats()),
  });
  const variants = Object.entries(form.variants).map(([name, checked]) => [
    name,
    html("input", { type: "checkbox", checked }),
  ]);
  const options = form.options.map(optionField);
  const submit = () => {
    byId("dialog").close();
    start({
      seats: chosenSeats(),
      variants: variants.filter(([, box]) => box.checked).map(([name]) => name),
      options: Object.fromEntries(
        options.filter(({ field }) => field.value.trim()).map(({ name, field }) => [name, field.value]),
      ),
    });
  };
  openDialog(
    "New match",
    form.counts.length > 1 && html("label", {}, html("span", {}, "Players"), players),
    seats,
    variants.length > 0 && html("h3", {}, "Variants"),
    variants.map(([name, box]) => html("label", {}, html("span", {}, spaced(name)), box)),
    options.length > 0 && html("h3", {}, "Options"),
    options.map(({ row }) => row),
    html("p", {}, button("Start", submit, { class: "choice" })),
  );
}
