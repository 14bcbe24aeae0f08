"use strict";

// Everything is in the page already, showing each run's last step. This only chooses which step is shown.
function stepper(run) {
  const slider = run.querySelector("input");
  const last = Number(slider.max);
  const all = (selector) => run.querySelectorAll(selector);
  const within = (element, step) => Number(element.dataset.first) <= step && step <= Number(element.dataset.last);
  const clamp = (step) => Math.max(0, Math.min(last, step));

  function show(step) {
    slider.value = step;
    run.querySelector("output").textContent = step === 0 ? "Initial state" : `Step ${step} of ${last}`;
    for (const part of all("svg [data-first]")) {
      part.classList.toggle("later", step < last && Number(part.dataset.first) > step);
    }
    for (const row of all(".row")) row.classList.toggle("current", within(row, step));
    for (const pair of all(".pair")) {
      pair.hidden = !within(pair, step);
      pair.classList.toggle("fresh", Number(pair.dataset.first) === step);
    }
    for (const button of all("button")) {
      button.setAttribute("aria-disabled", clamp(step + Number(button.dataset.move)) === step);
    }
    // The step's row may be out of sight, and so may the records that it changed.
    run.querySelector(".said").textContent = [...all(".current .words")].map((line) => line.textContent).join("\n");
    const records = run.querySelector(".records");
    const changed = run.querySelector(".fresh:has(.new)");
    const bottom = changed ? changed.offsetTop + changed.offsetHeight : 0;
    records.scrollTop = Math.min(changed?.offsetTop ?? 0, bottom - records.clientHeight);
  }

  for (const button of all("button")) {
    button.addEventListener("click", () => show(clamp(slider.valueAsNumber + Number(button.dataset.move))));
  }
  for (const row of all(".row")) row.addEventListener("click", () => show(clamp(Number(row.dataset.last))));
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  run.querySelector(".controls").hidden = last === 0;
  show(last);

  return (key) => {
    const now = slider.valueAsNumber;
    const step = { ArrowLeft: now - 1, ArrowRight: now + 1, Home: 0, End: last }[key];
    if (step === undefined) return false;
    show(clamp(step));
    (run.querySelector(".current") ?? run.querySelector(".row"))?.firstElementChild.scrollIntoView({ block: "nearest" });
    return true;
  };
}

const LEAST_SCALE = 0.8; // of a chart: any smaller and its text is hard to read
const STEPPER_WIDTH = 500; // pixels, with the gaps round it

// The records go beside the chart if both fit, and otherwise below it.
function arrange() {
  const rooms = [...document.querySelectorAll(".run")].map((run) => [run, run.clientWidth]);
  for (const [run, room] of rooms) {
    const narrowest = LEAST_SCALE * run.querySelector("svg").getAttribute("width");
    const fits = narrowest + STEPPER_WIDTH <= room;
    run.style.setProperty("--narrowest", `${narrowest}px`);
    run.classList.toggle("beside", fits);
    run.classList.toggle("below", !fits && run.querySelector(".row") !== null);
  }
}

// The agents' names stay at the top of the window for as long as their chart is there.
function pinHeaders() {
  const charts = [...document.querySelectorAll(".chart")].map((chart) => [chart, chart.getBoundingClientRect()]);
  for (const [chart, box] of charts) {
    const header = chart.querySelector(".header");
    const scale = box.height / chart.getAttribute("height");
    const shift = box.bottom > 150 ? -box.top / scale - header.firstElementChild.getAttribute("y") : 0;
    header.style.transform = shift > 0 ? `translateY(${shift}px)` : "";
  }
}

arrange();
addEventListener("resize", arrange);
addEventListener("resize", pinHeaders);
addEventListener("scroll", pinHeaders);

const runs = new Map([...document.querySelectorAll(".run")].map((run) => [run, stepper(run)]));

// The arrow keys go to the run that has the focus, or else to the one that fills most of the window.
function runFor(event) {
  const visible = (run) => {
    const box = run.getBoundingClientRect();
    return Math.min(box.bottom, innerHeight) - Math.max(box.top, 0);
  };
  const focused = event.target.closest(".run");
  if (focused && visible(focused) > 0) return focused;
  if (!event.key.startsWith("Arrow")) return undefined;
  return [...runs.keys()].filter((run) => visible(run) > 0).sort((a, b) => visible(b) - visible(a))[0];
}

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (runs.get(runFor(event))?.(event.key)) event.preventDefault();
});
