// Wires up a page's controls. Data reaches the page only as text, never as markup.
"use strict";

const NOTICE_MILLISECONDS = 2000;

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function dataIn(element) {
  return JSON.parse(element.querySelector("script").textContent);
}

// The older way to the clipboard, for a browser that keeps the newer one from this page.
function copyByEvent(text) {
  let wasAsked = false;
  const give = event => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
    wasAsked = true;
  };
  document.addEventListener("copy", give);
  const wasAllowed = document.execCommand("copy");
  document.removeEventListener("copy", give);
  return wasAllowed && wasAsked;
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return copyByEvent(text);
  }
}

function offerCopy(parent, label, textOf) {
  const button = add(parent, "button", { type: "button", textContent: label, ariaLive: "polite" });
  let timer;
  button.addEventListener("click", async () => {
    button.textContent = await copy(textOf()) ? "copied" : "not allowed";
    clearTimeout(timer);
    timer = setTimeout(() => { button.textContent = label; }, NOTICE_MILLISECONDS);
  });
}

function singleOutLines(plot) {
  const lines = [...plot.querySelectorAll(".line")];
  const show = only => lines.forEach((line, place) => line.classList.toggle("faded", only !== null && place !== only));
  plot.querySelectorAll("li").forEach((key, place) => {
    for (const event of ["mouseenter", "focus"]) key.addEventListener(event, () => show(place));
    for (const event of ["mouseleave", "blur"]) key.addEventListener(event, () => show(null));
  });
}

for (const command of document.querySelectorAll(".command")) {
  offerCopy(command, "copy", () => command.querySelector("code").textContent);
}
for (const data of document.querySelectorAll(".input > script")) {
  offerCopy(data.parentNode, "copy input", () => dataIn(data.parentNode));
}
document.querySelectorAll(".plot").forEach(singleOutLines);
