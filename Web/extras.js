// The rows that only the web remote adds to the settings, since they use this browser or its files.

import { put, sendRequest } from "./api.js";
import { askConfirmation, showDialog, showMenu } from "./dialogs.js";
import { make, makeLabels, makeLink, makeTextButton } from "./dom.js";
import { makeGroup } from "./form.js";
import { makeIcon } from "./icons.js";
import { isInstalled } from "./identity.js";
import { showError, showToast } from "./notices.js";
import { uploadFile } from "./resumable.js";
import { makeFileInput } from "./uploads.js";
import { tr } from "./words.js";

const makeRow = (/** @type {string} */ icon, /** @type {string} */ title, /** @type {() => unknown} */ onclick) =>
  make("button", { className: "field", onclick }, makeIcon(icon), makeLabels(title));

/**
 * @param {string} id
 * @param {string} title
 * @param {(file: File) => Promise<unknown>} useFile
 */
function makeFileRows(id, title, useFile) {
  const input = makeFileInput({ id }, ([file]) => useFile(file).catch((error) => showError(error.message)));
  return [makeRow("upload", title, () => input.click()), input];
}

async function downloadBackup() {
  const href = URL.createObjectURL(await (await sendRequest("backup")).blob());
  make("a", { href, download: `tactus-${new Date().toISOString().slice(0, 10)}.tactus` }).click();
}

/** @param {File} file */
async function restoreBackup(file) {
  const question = tr("Replace all settings and playlists with this backup?");
  if (!(await askConfirmation(question, file.name, tr("Restore")))) return;
  await put("backup", {}, file);
  showToast(tr("Restored"));
}

/** @param {File} file */
async function uploadUpdate(file) {
  const cancellation = new AbortController();
  const progress = make("progress", { label: file.name, max: file.size || 1, value: 0 });
  const status = make("p", { role: "status" });
  const dialog = showDialog(file.name, null, status, progress, makeTextButton(tr("Stop"), () => dialog.close()));
  // A stray tap beside the dialog must not end a long upload.
  dialog.onclick = null;
  dialog.addEventListener("close", () => dialog.returnValue || cancellation.abort());
  const onProgress = (/** @type {number} */ byteCount) => {
    progress.value = byteCount;
    status.textContent = byteCount < file.size ? "" : tr("Checking…");
  };
  const onInterruption = () => (status.textContent = tr("Interrupted. It continues when the device answers."));
  await uploadFile("update", file, { onProgress, onInterruption, signal: cancellation.signal })
    .catch((error) => cancellation.signal.aborted || Promise.reject(error))
    .finally(() => dialog.close("finished"));
}

function explainInstallation() {
  const text = tr("Choose Add to Home Screen in the browser’s menu, or under Share. The icon may then ask for a code.");
  const showCode = () => (location.hash = makeLink("settings", { path: "settings.wifi/settings.remote/pair" }));
  const choice = { title: tr("Show a code"), icon: "phone", run: showCode };
  showMenu(tr("Add to Home Screen"), [choice], { text, cancelTitle: tr("Close") });
}

/**
 * @param {string | undefined} originRowID The id of the row that opened the form, if it is not the first form.
 */
export function makeExtraRows(originRowID = "") {
  const makeUploadRow = () => makeRow("upload", tr("Upload from here"), () => (location.hash = "#add"));
  /** @type {Record<string, () => Node[]>} */
  const factories = {
    "": () => (isInstalled() ? [] : [makeRow("phone", tr("Add to Home Screen"), explainInstallation)]),
    "settings.music": () => [makeUploadRow()],
    "settings.backup": () => [
      makeRow("update", tr("Download a backup"), downloadBackup),
      ...makeFileRows("backup", tr("Restore from a file"), restoreBackup),
    ],
    "settings.updates": () => makeFileRows("update", tr("Upload an update"), uploadUpdate),
  };
  const rows = factories[originRowID]?.() || [];
  return rows.length > 0 && makeGroup(tr("This browser"), rows);
}
