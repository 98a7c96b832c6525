
const form = document.getElementById("filters");
const fields = form.elements;
const checks = [...document.querySelectorAll("#checks details")];

function filter() {
  const words = fields.text.value.toLowerCase().split(/\s+/);
  for (const check of checks) {
    const text = check.textContent.toLowerCase();
    const chosen = ["verdict", "area", "revision"].every((name) => ["", check.dataset[name]].includes(fields[name].value));
    check.hidden = !(chosen && words.every((word) => text.includes(word)));
  }
  fields.shown.value = `${checks.filter((check) => !check.hidden).length} of ${checks.length} shown`;
}

// A link to a check must not lead to one that is hidden, and a cell of the matrix shows only its own.
for (const link of document.querySelectorAll('a[href^="#"]')) {
  link.addEventListener("click", () => {
    form.reset();
    fields.area.value = link.dataset.area ?? "";
    fields.revision.value = link.dataset.revision ?? "";
    filter();
    const target = document.querySelector(link.hash);
    if (target instanceof HTMLDetailsElement) {
      target.open = true;
    }
  });
}

form.addEventListener("input", filter);
form.addEventListener("change", filter);
form.addEventListener("submit", (event) => event.preventDefault());
form.hidden = false;
filter();
