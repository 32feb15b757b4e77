// The pages that show before the remote works: pairing by a typed code, and the search for a device that has moved.

import { describeDisconnection, sendRequest } from "./api.js";
import { showPrompt } from "./dialogs.js";
import { make, makeTextButton } from "./dom.js";
import { makeIcon } from "./icons.js";
import { moveToAddress, storeToken, verifyHost } from "./identity.js";
import { language, tr } from "./words.js";

const platforms = ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"];

/**
 * Redeems `code`, and moves to the device's name if this browser can resolve it.
 * @param {string} code
 */
export async function pairWithCode(code) {
  const name = platforms.find((platform) => navigator.userAgent.includes(platform)) || "";
  const options = { method: "POST", body: JSON.stringify({ code, name }), headers: { "Accept-Language": language } };
  const { token, is_transfer: isTransfer } = await (await sendRequest("pair", {}, options)).json();
  storeToken(token);
  await verifyHost(!isTransfer);
}

/**
 * @param {string} icon
 * @param {string} title
 * @param {...import("./dom.js").Child} content
 */
function showMessagePage(icon, title, ...content) {
  window.onhashchange = () => location.reload();
  document.title = "Tactus";
  document.body.dataset.page = "message";
  const heading = make("h1", {}, title);
  document.body.replaceChildren(make("main", { className: "placeholder" }, makeIcon(icon), heading, ...content));
}

/**
 * A page on an iPhone's Home Screen has its own storage, and the camera opens a QR code in Safari, so it needs a field.
 * @param {string} errorText The reason why the code of a link was refused.
 */
export function showPairingPage(errorText) {
  const code = make("input", { id: "code", label: tr("Code"), placeholder: "XXXX-XXXX", required: true, dir: "ltr" });
  Object.assign(code, { autocomplete: "off", autocapitalize: "characters", spellcheck: false });
  const errorLabel = make("p", { className: "error", role: "alert" }, errorText);
  const form = make("form", {}, code, make("button", { className: "pill primary" }, tr("Pair")), errorLabel);
  form.onsubmit = (event) => {
    event.preventDefault();
    pairWithCode(code.value).then(
      () => location.reload(),
      (error) => (errorLabel.textContent = error.message),
    );
  };
  const path = [tr("Settings"), tr("Wi-Fi and connections"), tr("Remote control"), tr("Pair a phone")];
  const steps = tr("On the device, open %s. Then scan the code, or type it here.", path.join(" › "));
  showMessagePage("phone", tr("This phone is not paired"), make("p", {}, steps), form);
}

function askForAddress() {
  const submit = async (/** @type {string} */ address) => {
    await moveToAddress(address);
    throw new Error(tr("Your device does not answer at that address."));
  };
  const text = tr("If its address has changed, type the one that it shows in Settings. You stay paired.");
  showPrompt(tr("Find the device"), [{ label: tr("Address"), kind: "url" }], submit, {
    text,
    buttonTitle: tr("Connect"),
  });
}

export const makeAddressButton = () => makeTextButton(tr("Find the device"), askForAddress);

export function showDisconnectedPage() {
  if (document.body.dataset.page === "message") return;
  showMessagePage("warning", tr("Not connected"), make("p", {}, describeDisconnection()), makeAddressButton());
}
