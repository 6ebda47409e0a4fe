export const $ = (selector) => document.querySelector(selector);

/** Strings become text nodes, so nothing from a user or a model is ever read as markup. */
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

/** The second half of a double click is ignored, since by then another button may have moved under the pointer. */
export function button(label, action, properties) {
  const onclick = ({ detail }) => void (detail < 2 && action());
  return element("button", { type: "button", onclick, ...properties }, label);
}

/** Gives whether it worked. Over plain HTTP from another machine, a browser has no `navigator.clipboard`. */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const supply = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", supply);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", supply);
    return isCopied;
  }
}
