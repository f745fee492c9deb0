import { fill, h } from "../src/composer/dom.js";
import { button, explain } from "./trouble.js";

/**
 * Asks before it deletes. If deleting fails, the dialog stays open and shows the cause.
 * @param {string} question
 * @param {string} consequence
 * @param {() => Promise<void>} remove
 */
export function confirmDeletion(question, consequence, remove) {
  const cause = h("p", { role: "alert" });
  const confirm = button("Delete", async () => {
    confirm.disabled = true;
    fill(cause);
    try {
      await remove();
      dialog.close();
    } catch (error) {
      fill(cause, `Deleting failed. ${explain(error)}`);
      confirm.disabled = false;
    }
  });
  confirm.className = "danger";
  const cancel = button("Cancel", () => dialog.close());
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-label": question, onclose: () => dialog.remove() },
    h("h2", {}, question),
    h("p", {}, consequence),
    cause,
    h("footer", {}, cancel, confirm),
  );
  document.body.appendChild(dialog).showModal();
}
