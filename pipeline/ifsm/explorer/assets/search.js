// Completion for the search boxes. Every page works without it.
for (const [number, input] of document.querySelectorAll("[data-complete]").entries()) {
  const list = Object.assign(document.createElement("ul"), { id: `options-${number}`, hidden: true });
  list.setAttribute("role", "listbox");
  input.after(list);
  input.setAttribute("role", "combobox");
  input.setAttribute("aria-controls", list.id);
  input.setAttribute("aria-autocomplete", "list");
  let chosen = -1;

  const show = (words) => {
    list.replaceChildren(...words.map((word, place) => {
      const item = Object.assign(document.createElement("li"), { id: `${list.id}-${place}`, textContent: word });
      item.setAttribute("role", "option");
      return item;
    }));
    chosen = -1;
    list.hidden = !words.length;
    input.setAttribute("aria-expanded", !list.hidden);
    input.removeAttribute("aria-activedescendant");
  };
  show([]);

  input.addEventListener("input", async () => {
    const typed = input.value;
    const answer = await fetch(`${input.dataset.complete}?${new URLSearchParams({ q: typed })}`).catch(() => null);
    const words = answer?.ok ? await answer.json() : [];
    if (input.value === typed && document.activeElement === input) show(words);
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key], items = [...list.children];
    if (!items.length || !(step || event.key === "Escape")) return;
    event.preventDefault();
    if (!step) return show([]);
    chosen = (Math.max(chosen, -(step > 0)) + step + items.length) % items.length;
    items.forEach((item, place) => item.setAttribute("aria-selected", place === chosen));
    input.setAttribute("aria-activedescendant", items[chosen].id);
    input.value = items[chosen].textContent;
  });
  input.addEventListener("blur", () => show([]));
  // Before the box loses its focus, and with it the list.
  list.addEventListener("mousedown", (event) => {
    event.preventDefault();
    if (event.target === list) return;
    input.value = event.target.textContent;
    input.form.requestSubmit();
  });
}

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, textarea")) {
    event.preventDefault();
    document.getElementById("search").focus();
  }
});
