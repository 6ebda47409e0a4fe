// The address, `#section?name=value&...`, is the page's only state. Controls write to it, and views read it.
const views = [];
const controls = [...document.querySelectorAll("input[name], select[name]")];
let typedIn = null; // the control that made the newest entry in the history

function readAddress() {
  const [, section, query] = location.hash.match(/^#?([^?]*)\??(.*)/);
  const state = new URLSearchParams(query);
  // A link may be to an earlier report, with other systems or directions.
  for (const { name, options } of controls)
    if (options && ![...options].some(({ value }) => value === state.get(name))) state.delete(name);
  return { section, state };
}

const addressOf = (section, state) => `#${section}${String(state) && "?"}${state}`;

function render() {
  const { state } = readAddress();
  for (const control of controls) {
    const value = state.get(control.name) ?? "";
    if (control.type === "checkbox") control.checked = Boolean(value);
    else if (control.value !== value) control.value = value;
  }
  for (const link of document.querySelectorAll("nav a")) link.hash = addressOf(link.hash.slice(1).split("?")[0], state);
  for (const view of views) view(state);
}

// `origin` is the element that was used. An empty value removes its name.
function change(origin, changes) {
  const { state } = readAddress();
  for (const [name, value] of Object.entries(changes)) value ? state.set(name, value) : state.delete(name);
  // Back undoes a whole search, and not each letter of it.
  const record = origin === typedIn ? "replaceState" : "pushState";
  typedIn = origin.type === "search" ? origin : null;
  history[record]({ visited: true }, "", addressOf(origin.closest("section").id, state));
  render();
}

function scrollToSection() {
  const section = document.getElementById(readAddress().section);
  if (!section) return;
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
  section.scrollIntoView();
}

function arrive() {
  typedIn = null;
  render();
  if (history.state?.visited) return; // the browser knows where the reader was
  history.replaceState({ visited: true }, "");
  scrollToSection();
  if (document.readyState !== "complete") addEventListener("load", scrollToSection); // charts now have a height
}

for (const control of controls)
  control.addEventListener("input", () => {
    const value = control.type === "checkbox" ? control.checked && "all" : control.value;
    change(control, { [control.name]: value, ...(control.type === "checkbox" ? {} : { page: "", sentence: "" }) });
  });
addEventListener("popstate", arrive);
addEventListener("click", ({ target }) => {
  if (target.closest("a")?.href === location.href) scrollToSection();
});
