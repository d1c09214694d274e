export const icon = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="#4338ca"/><path d="M10 8v16m0-8h13" stroke="#fff" stroke-width="3.5" stroke-linecap="round"/></svg>
`;

/** Search, filters and copy buttons. Every page reads in full without it. Not a module, so that it runs from a file. */
export const script = String.raw`"use strict";
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function startFilters(form) {
  const rows = [...document.getElementById("catalogue").children].map((element) => ({
    element,
    facets: JSON.parse(element.dataset.facets),
    text: fold(element.textContent + " " + element.dataset.text),
  }));
  const apply = () => {
    const chosen = [...new FormData(form)].filter(([, value]) => value);
    const tests = chosen.map(([name, value]) => {
      const words = fold(value).split(/\s+/);
      return (row) => (name === "q" ? words.every((word) => row.text.includes(word)) : row.facets[name].includes(value));
    });
    for (const row of rows) row.element.hidden = !tests.every((test) => test(row));
    const shown = rows.filter(({ element }) => !element.hidden).length;
    document.getElementById("count").textContent = shown ? shown + " of " + rows.length + " shown" : "No problem matches.";
    history.replaceState(null, "", location.pathname + (chosen.length ? "?" + new URLSearchParams(chosen) : ""));
  };
  const asked = new URLSearchParams(location.search);
  for (const control of form.elements) {
    const value = asked.get(control.name) ?? "";
    control.value = value;
    // A link may ask for a value that no problem has, which must not show them all.
    if (control.options && control.value !== value) control.add(new Option(value, value, false, true));
  }
  form.addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.parentElement.hidden = false;
  apply();
}

function addCopyButton(command) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Copy" });
  button.setAttribute("aria-live", "polite");
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(command.firstElementChild.textContent);
    button.textContent = "Copied";
  });
  command.append(button);
}

document.querySelectorAll("#filters").forEach(startFilters);
if (navigator.clipboard) document.querySelectorAll(".command").forEach(addCopyButton);
`;
