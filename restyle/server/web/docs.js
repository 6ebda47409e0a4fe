import { authorization } from "./client.js";
import { $, copy } from "./dom.js";

$("#copy").addEventListener("click", async () => {
  $("#copied").textContent = (await copy($("#curl").textContent)) ? "Copied." : "The browser forbids copying.";
});

// A link cannot send the token, without which the server does not name its styles.
if ($("#locked") && authorization().Authorization) {
  const response = await fetch("docs", { headers: authorization() });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (response.ok) $("#example").replaceWith(page.querySelector("#example"));
}
