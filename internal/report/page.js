"use strict";

// Everything is in the page already, showing each run's last step. The script chooses which step is shown, and where.

const LEAST_SCALE = 0.75; // of a chart with its words: any smaller and they are hard to read
const LEAST_CROPPED_SCALE = 0.4; // of one without; a wider chart scrolls
const RECORDS_WIDTH = 380; // pixels that the records want beside a chart
const LEAST_SPLIT_WIDTH = 480; // in which a cropped chart and the records can stand side by side
const LEAST_STACK_HEIGHT = 600; // of a window that has room for the records below the chart
const HEADER_HEIGHT = 48; // of the agents' names, which cover the top of the window

const clamp = (least, value, most) => Math.max(least, Math.min(most, value));
const box = (element) => element.getBoundingClientRect();
const within = (element, position) => element.dataset.first <= position && position <= element.dataset.last;
const wordsOf = (row) => [...row.querySelectorAll(".words")]
  .map((line) => (line.matches(".wrapped") ? " " : "\n") + line.textContent).join("").trim();

// A Run steps through one chart. A position counts its rows, from 0 for the initial state.
class Run {
  constructor(element) {
    this.element = element;
    this.numbers = element.dataset.numbers.split(" ").map(Number); // that the chart shows at each position
    this.last = this.position = this.numbers.length - 1;
    this.svg = this.one("svg");
    this.one(".downloads").hidden = false;
    for (const button of this.all("[data-packed]")) button.addEventListener("click", () => download(button.dataset));
    if (!this.svg) return;

    this.size = { full: this.svg.viewBox.baseVal.width, lanes: Number(this.svg.dataset.lanesWidth), height: this.svg.viewBox.baseVal.height };
    for (const button of this.all("[data-move]")) {
      button.addEventListener("click", () => this.go(this.position + Number(button.dataset.move)));
    }
    for (const row of this.all(".row")) {
      row.classList.toggle("parted", within(row, Number(element.dataset.parted)));
      row.addEventListener("click", () => this.go(Number(row.dataset.last), { scroll: false }));
    }
    this.one("input").addEventListener("input", (event) => this.go(event.target.valueAsNumber));
    this.one(".transcript").addEventListener("toggle", () => this.transcribe(), { once: true });
    element.addEventListener("focusin", () => activate(this));
    this.show(this.last);
  }

  one(selector) { return this.element.querySelector(selector); }
  all(selector) { return this.element.querySelectorAll(selector); }

  // go is show for a step that the reader asked for.
  go(position, { scroll = true } = {}) {
    activate(this);
    this.element.classList.add("stepping"); // records below the chart cover its foot only from then on
    this.show(clamp(0, position, this.last));
    if (scroll) this.reveal();
    history.replaceState(null, "", this.one(".place").hash);
  }

  show(position) {
    this.position = this.one("input").value = position;
    this.one("output").textContent = this.caption();
    this.one(".place").href = `#${this.element.id}&step=${this.numbers[position]}`;
    for (const part of this.all("svg [data-first]")) {
      part.classList.toggle("later", position < this.last && part.dataset.first > position);
    }
    for (const row of this.all(".row")) row.classList.toggle("current", within(row, position));
    for (const part of this.all(".records [data-first]")) {
      part.hidden = !within(part, position);
      part.classList.toggle("fresh", Number(part.dataset.first) === position);
    }
    for (const button of this.all("[data-move]")) {
      button.setAttribute("aria-disabled", clamp(0, position + Number(button.dataset.move), this.last) === position);
    }
    this.one(".said").textContent = [...this.all(".current")].map(wordsOf).join("\n");
  }

  caption() {
    const unit = this.element.dataset.unit;
    const number = this.numbers[this.position];
    if (this.position === 0) return "Initial state";
    return unit ? `${unit[0].toUpperCase()}${unit.slice(1)} ${number}` : `Step ${number} of ${this.numbers[this.last]}`;
  }

  // reveal brings the step's row into view, and what it changed. The buttons are fixed, so they stay under the mouse.
  reveal() {
    const floor = box(this.one(".controls")).top;
    const panes = box(this.one(".panes"));
    const [upper, lower] = [panes.top - 4, panes.bottom - floor + 4];
    scrollBy(0, clamp(Math.min(upper, lower), 0, Math.max(upper, lower))); // as much of the panes as fits

    const stepper = this.one(".stepper");
    const covered = this.element.classList.contains("below") ? box(stepper).height : 0;
    const row = box((this.one(".current") ?? this.one(".row")).firstElementChild);
    scrollBy(0, Math.min(row.top - HEADER_HEIGHT, Math.max(0, row.bottom + 4 - floor + covered)));
    revealedAt = scrollY;

    stepper.scrollTop = 0;
    const changed = this.one(".fresh .new");
    if (!changed) return;
    const toWhole = box(changed.closest(".agent, .pair")).bottom - box(stepper).bottom;
    const toTop = box(changed).top - 4 - box(this.one(".said")).bottom;
    stepper.scrollTop = Math.min(toWhole, toTop);
  }

  // arrange prefers the records beside the chart. A chart that is too wide gives up its column of words.
  arrange(room) {
    const fits = (width) => LEAST_SCALE * this.size.full <= width;
    const hasRecords = this.one(".records").childElementCount > 0;
    const beside = hasRecords && fits(room - RECORDS_WIDTH) ||
      innerHeight < LEAST_STACK_HEIGHT && room >= LEAST_SPLIT_WIDTH && (hasRecords || !fits(room));
    const cropped = !fits(beside ? room - RECORDS_WIDTH : room);
    const width = cropped ? this.size.lanes : this.size.full;
    this.element.classList.toggle("beside", beside);
    this.element.classList.toggle("below", !beside);
    this.element.classList.toggle("cropped", cropped);
    this.one(".transcript").hidden = !cropped;
    this.svg.style.minWidth = `${LEAST_CROPPED_SCALE * width}px`;
    this.svg.setAttribute("width", width);
    this.svg.setAttribute("viewBox", `0 0 ${width} ${this.size.height}`);
    for (const band of this.all(".band")) band.setAttribute("width", width - 2 * band.getAttribute("x"));
  }

  transcribe() {
    for (const row of this.all(".row")) {
      const item = this.one(".transcript ul").appendChild(document.createElement("li"));
      item.appendChild(document.createElement("b")).textContent = row.querySelector(".number")?.textContent ?? "";
      item.appendChild(document.createElement("p")).textContent = wordsOf(row);
    }
  }

  // The agents' names stay at the top of the window for as long as their chart is there.
  pinHeader(chart) {
    const header = this.one(".header");
    const shift = chart.bottom > 150 ? -chart.top * this.size.height / chart.height - header.firstElementChild.getAttribute("y") : 0;
    header.style.transform = shift > 0 ? `translateY(${shift}px)` : "";
  }
}

async function download({ name, packed }) {
  const bytes = Uint8Array.from(atob(packed), (c) => c.charCodeAt(0));
  const file = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).blob();
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name }).click();
}

let active; // the run that the buttons and the keys step through
let revealedAt; // where stepping last scrolled to; that must not hand the buttons to another run

function activate(run) {
  for (const [changed, on] of [[active, false], [run, true]]) {
    if (!changed || active === run) continue;
    changed.element.classList.toggle("active", on);
    changed.one(".controls").hidden = !on;
  }
  active = run;
}

const runs = [...document.querySelectorAll(".run")].map((element) => new Run(element)).filter((run) => run.svg);

// Each of these measures all runs before it changes any, so that the browser lays the page out once.
function arrange() {
  const rooms = runs.map((run) => run.one(".panes").clientWidth);
  runs.forEach((run, i) => run.arrange(rooms[i]));
  for (const matrix of document.querySelectorAll(".matrix")) {
    matrix.classList.remove("compact");
    matrix.classList.toggle("compact", matrix.scrollWidth > matrix.clientWidth);
  }
}

function followScroll() {
  const charts = runs.map((run) => box(run.svg));
  const shares = runs.map((run) => box(run.element))
    .map((run) => (Math.min(run.bottom, innerHeight) - Math.max(run.top, 0)) / Math.min(run.height, innerHeight));
  runs.forEach((run, i) => run.pinHeader(charts[i]));
  if (scrollY === revealedAt) return;
  revealedAt = undefined;
  const most = Math.max(0.15, ...shares);
  if (shares[runs.indexOf(active)] !== most) activate(runs[shares.indexOf(most)]);
}

// A link names a job, a variant and a property, and may name a step.
function followLink() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const step = wanted.get("step");
  wanted.delete("step");
  const run = runs.find((run) => String(new URLSearchParams(run.element.id)) === String(wanted));
  if (!run) return;
  const nearest = run.numbers.findLast((number) => number <= Number(step));
  const position = step === null ? -1 : run.numbers.indexOf(nearest); // a gap repeats the number of the row before it
  activate(run);
  run.element.scrollIntoView();
  revealedAt = scrollY;
  if (position < 0) run.show(run.last);
  else run.go(position);
}

arrange();
followLink();
followScroll();
addEventListener("resize", arrange);
addEventListener("resize", followScroll);
addEventListener("scroll", followScroll);
addEventListener("hashchange", followLink);

// The address follows the step, so a link to the step that is shown changes no hash.
document.addEventListener("click", (event) => {
  if (event.target.closest("a[href^='#']")?.hash === location.hash) followLink();
});

document.addEventListener("keydown", (event) => {
  if (!active || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const position = { ArrowLeft: active.position - 1, ArrowRight: active.position + 1, Home: 0, End: active.last }[event.key];
  // Home and End scroll the page, unless the run has the focus.
  if (position === undefined || !event.key.startsWith("Arrow") && !active.element.contains(event.target)) return;
  event.preventDefault();
  active.go(position);
});
