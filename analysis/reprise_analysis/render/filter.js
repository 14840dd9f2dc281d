const form = document.getElementById("filter");
const { verdict, text, count } = form.elements;
const rows = [...document.querySelectorAll("tr[id]")];
const verdictOf = (row) => row.querySelector(".badge").textContent;

function filter() {
  const words = text.value.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const content = row.textContent.toLowerCase();
    const fits = ["", verdictOf(row)].includes(verdict.value);
    row.hidden = !(fits && words.every((word) => content.includes(word)));
  }
  count.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
}

for (const name of new Set(rows.map(verdictOf).sort())) verdict.add(new Option(name));
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
// A link to a figure must find it, whatever the filter says.
document.addEventListener("click", (event) => {
  if (!event.target.closest('a[href^="#figure-"]')) return;
  form.reset();
  filter();
});
form.hidden = false;
filter();
