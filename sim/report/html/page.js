"use strict";

/**
 * @param {string} label
 * @param {() => void} act
 */
function makeButton(label, act) {
  const button = document.createElement("button");
  button.type = "button";
  button.textContent = label;
  button.addEventListener("click", act);
  return button;
}

/**
 * Shows one step at a time. With no script, the page shows them all.
 * @param {Element} stepper
 */
function makeLive(stepper) {
  const steps = Array.from(stepper.querySelectorAll(".step"));
  const controls = document.createElement("div");
  const position = document.createElement("span");
  let current = 0;

  /** @param {number} wanted */
  function show(wanted) {
    current = Math.max(0, Math.min(steps.length - 1, wanted));
    for (const part of Array.from(stepper.querySelectorAll("[data-step]"))) {
      part.classList.toggle("current", part.getAttribute("data-step") === String(current));
    }
    position.textContent = `Step ${current + 1} of ${steps.length}`;
    back.setAttribute("aria-disabled", String(current === 0));
    next.setAttribute("aria-disabled", String(current === steps.length - 1));
  }

  const back = makeButton("Previous", () => show(current - 1));
  const next = makeButton("Next", () => show(current + 1));
  controls.className = "controls";
  controls.append(back, next, position);
  controls.addEventListener("keydown", (event) => {
    const keys = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: steps.length };
    const wanted = new Map(Object.entries(keys)).get(event.key);
    if (wanted === undefined) return;
    event.preventDefault();
    show(wanted);
  });
  stepper.prepend(controls);
  stepper.classList.add("live");
  show(0);
}

/** @param {Element} picture */
function save(picture) {
  const link = document.createElement("a");
  const text = new XMLSerializer().serializeToString(picture);
  link.href = `data:image/svg+xml,${encodeURIComponent(text)}`;
  link.download = "bytelane.svg";
  link.click();
}

document.querySelectorAll(".stepper").forEach(makeLive);
document.querySelectorAll("figure").forEach((figure) => {
  const picture = figure.querySelector("svg");
  if (picture === null) return;
  const button = makeButton("Save as SVG", () => save(picture));
  button.className = "save";
  figure.append(button);
});
window.addEventListener("beforeprint", () => {
  document.querySelectorAll("details").forEach((details) => (details.open = true));
});
