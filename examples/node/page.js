import "@attache/attache/composer";

const conversation = crypto.randomUUID();
const { url, model } = await (await fetch("/settings")).json();

const composer = document.createElement("attache-composer");
composer.toggleAttribute("note-failures");
composer.setAttribute("url", url);
composer.setAttribute("model", model);
composer.setAttribute("conversation", conversation);
composer.getToken = (scope) => post("/token", scope);
composer.addEventListener("attache-send", (event) => event.waitUntil(ask(event)));
document.body.append(composer);

/** @param {import("@attache/attache/composer").SendEvent} event */
async function ask({ text, files, message: { content, attachments } }) {
  const { reply } = await post("/chat", { conversation, text: content, attachments });
  show(["You:", text, ...files.map(({ summary }) => `[${summary}]`)].join(" "));
  show(reply);
}

/** @param {string} text */
function show(text) {
  const paragraph = document.createElement("p");
  paragraph.textContent = text;
  document.querySelector("[role=log]")?.append(paragraph);
}

/**
 * @param {string} path
 * @param {object} body
 */
async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
