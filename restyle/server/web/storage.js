/** A value kept in the browser. If the storage is forbidden or full, it lasts until the page is closed. */
function kept(storage, name, fallback) {
  const key = `restyle.${name}`;
  let unsaved;
  return {
    read() {
      try {
        return unsaved ?? JSON.parse(window[storage].getItem(key)) ?? fallback;
      } catch {
        return fallback;
      }
    },
    /** Gives whether it will outlast the page. */
    write(value) {
      try {
        window[storage].setItem(key, JSON.stringify(value));
        unsaved = undefined;
      } catch {
        unsaved = value;
      }
      return unsaved === undefined;
    },
  };
}

// These go with the tab, so that a text or a token is not left behind on a shared computer.
export const keptText = kept("sessionStorage", "text", "");
export const keptToken = kept("sessionStorage", "token", "");
export const keptDecisions = kept("sessionStorage", "decisions", []);
export const keptSaves = kept("sessionStorage", "saves", []); // the sources of the pairs that this tab saved
export const keptSourceStyle = kept("sessionStorage", "source-style", "");
export const keptSettings = kept("sessionStorage", "settings", null);
export const keptCorrections = kept("sessionStorage", "corrections", {}); // on the review page, until they are saved

export const latestSettings = kept("localStorage", "settings", {}); // a new tab starts from these
export const keptPairs = kept("localStorage", "pairs", []);
export const keptShortcuts = kept("localStorage", "shortcuts", true);
