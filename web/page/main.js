import { send } from "../src/http.js";
import { Attache, AttacheError } from "../src/index.js";
import { App, find } from "./app.js";
import { forgetKey, takeKey } from "./session.js";

const USER = "attache-page";

/** @param {string} apiKey */
async function open(apiKey) {
  const headers = { Authorization: `Bearer ${apiKey}`, "Attache-User": USER };
  const { models } = await (await send("/v1/models", { headers })).json();
  new App(new Attache({ url: location.origin, apiKey }).user(USER), models).start();
  find("#app").hidden = find("#restart").hidden = false;
}

/** @param {string} cause */
function lock(cause) {
  find("#locked").hidden = false;
  find("#locked-cause").textContent = cause;
}

// Pasting the link into a tab that is already here changes only the fragment.
addEventListener("hashchange", () => location.reload());

try {
  const key = takeKey();
  if (key) await open(key);
  else lock("");
} catch (error) {
  const refused = error instanceof AttacheError && error.status === 401;
  if (refused) forgetKey();
  lock(refused ? "This server does not accept that key." : /** @type {Error} */ (error).message);
}
