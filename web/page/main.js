import { send } from "../src/http.js";
import { Attache, AttacheError } from "../src/index.js";
import { App } from "./app.js";
import { forgetKey, loadSession, newSession, saveSession, takeKey } from "./session.js";
import { button, explain, find, lock } from "./trouble.js";

const USER = "attache-page";

/** @param {string} apiKey */
async function open(apiKey) {
  const headers = { Authorization: `Bearer ${apiKey}`, "Attache-User": USER };
  const { models } = await (await send("/v1/models", { headers })).json();
  const user = new Attache({ url: location.origin, apiKey }).user(USER);
  if (!loadSession()) {
    // Files from another browser or port would otherwise stay stored, with no page that shows them.
    const { attachments } = await user.files();
    saveSession(newSession(attachments.filter(({ status }) => status === "ready").reverse()));
  }
  new App(user, models).start();
  find("#app").hidden = find("#tools").hidden = false;
}

// Pasting the link into a tab that already shows this page changes only the fragment.
addEventListener("hashchange", () => location.reload());

const key = takeKey();
if (key) {
  await open(key).catch((error) => {
    lock(explain(error));
    if (error instanceof AttacheError && error.status === 401) return;
    find("#locked-cause").after(button("Try again", () => location.reload()));
  });
} else {
  forgetKey();
  lock(key === undefined ? "This link is damaged. Copy it again, whole." : "");
}
