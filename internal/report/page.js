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
