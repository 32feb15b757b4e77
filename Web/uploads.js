// The page that uploads music, from a file picker or by drag and drop. Uploads continue while other pages are shown.

import { hasStatus } from "./api.js";
import { showMenu, waitUntilClosed } from "./dialogs.js";
import { make, makeHeader, makeLink, makePlaceholder, makeTextButton } from "./dom.js";
import { showError, showToast } from "./notices.js";
import { loadUnfinishedUpload, uploadFile } from "./resumable.js";
import { isOwner } from "./state.js";
import { askForStation } from "./stations.js";
import { tr } from "./words.js";

/** @typedef {{path: string, file: File}} Upload */

/** The names of files that operating systems create, which are not uploaded. */
const systemFiles = /(^|\/)(\.(?!\.\.|\d)|__MACOSX\/|Thumbs\.db$|desktop\.ini$)/i;

const makeAPIPath = (/** @type {string} */ path) => `music/${path.split("/").map(encodeURIComponent).join("/")}`;

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Upload[]>}
 */
async function collectFiles(entry) {
  if (entry.isFile) {
    const file = await new Promise((...callbacks) => /** @type {FileSystemFileEntry} */ (entry).file(...callbacks));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const uploads = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const children = await new Promise((...callbacks) => reader.readEntries(...callbacks));
    if (!children.length) return uploads;
    for (const child of children) uploads.push(...(await collectFiles(child)));
  }
}

/**
 * Returns a hidden file input, which passes the chosen files to `onChoice`.
 * @param {Partial<HTMLInputElement>} properties
 * @param {(files: File[]) => unknown} onChoice
 */
export function makeFileInput(properties, onChoice) {
  const input = make("input", { ...properties, type: "file", hidden: true });
  input.onchange = () => {
    const files = [...(input.files || [])];
    input.value = "";
    if (files.length) onChoice(files);
  };
  return input;
}

/** @returns {import("./dom.js").Page} */
export function makeUploadPage() {
  const progress = make("progress", { label: tr("Add music") });
  const status = make("p", { id: "uploaded", role: "status" });
  const errorList = make("ul", { className: "error" });
  let cancellation = new AbortController();
  const stopButton = makeTextButton(tr("Stop"), () => cancellation.abort());
  const activity = make("div", { className: "buttons", hidden: true }, progress, stopButton);
  const showAdded = () => (location.hash = makeLink("library", { root: "added" }));
  const showButton = makeTextButton(tr("Recently added"), showAdded, { icon: "library" });
  let pendingBatches = Promise.resolve();
  const unfinished = loadUnfinishedUpload();
  if (unfinished) status.textContent = tr("“%s” was interrupted. Choose it again to continue.", unfinished.name);
  showButton.hidden = true;

  const uploadBatch = async (/** @type {Upload[]} */ uploads) => {
    const { signal } = cancellation;
    const totalSize = uploads.reduce((sum, { file }) => sum + file.size, 0);
    let completedSize = 0;
    let addedCount = 0;
    /** @type {boolean | undefined} Asked at the first file that exists. */
    let replace;
    const send = (/** @type {Upload} */ { path, file }) => {
      const onProgress = (/** @type {number} */ byteCount) => {
        if (status.textContent !== path) status.textContent = path;
        progress.value = (completedSize + byteCount) / (totalSize || 1);
      };
      const onInterruption = () => (status.textContent = tr("Interrupted. It continues when the device answers."));
      const requiredSpace = totalSize - completedSize;
      return uploadFile(makeAPIPath(path), file, { replace, requiredSpace, onProgress, onInterruption, signal });
    };
    const askToReplace = async (/** @type {string} */ path) => {
      replace = false;
      const choice = { title: tr("Replace all such files"), isDestructive: true, run: () => (replace = true) };
      const cancelTitle = tr("Keep what is there");
      await waitUntilClosed(showMenu(tr("“%s” is there already", path), [choice], { cancelTitle }));
    };
    for (const upload of uploads) {
      try {
        await send(upload).catch(async (error) => {
          if (!hasStatus(error, 409) || replace !== undefined) throw error;
          await askToReplace(upload.path);
          await send(upload);
        });
        addedCount++;
      } catch (error) {
        if (signal.aborted || !(error instanceof Error)) break;
        errorList.append(make("li", {}, make("b", {}, upload.path), error.message));
        if (hasStatus(error, 401, 403, 507)) break;
      }
      completedSize += upload.file.size;
    }
    status.textContent = tr("Files added: %1$s of %2$s", addedCount, uploads.length);
    showButton.hidden = addedCount === 0;
    if (!status.isConnected) (errorList.hasChildNodes() ? showError : showToast)(status.textContent);
  };

  const enqueueBatch = (/** @type {Upload[]} */ uploads) => {
    if (!status.isConnected) location.hash = "#add";
    pendingBatches = pendingBatches.then(async () => {
      cancellation = new AbortController();
      errorList.replaceChildren();
      progress.value = 0;
      activity.hidden = false;
      showButton.hidden = true;
      window.onbeforeunload = (event) => event.preventDefault();
      await uploadBatch(uploads.filter(({ path }) => !systemFiles.test(path)));
      window.onbeforeunload = null;
      activity.hidden = true;
    });
  };
  const enqueueFiles = (/** @type {File[]} */ files) =>
    enqueueBatch(files.map((file) => ({ path: file.webkitRelativePath || file.name, file })));

  document.ondragover = (event) => event.preventDefault();
  document.ondrop = async (event) => {
    event.preventDefault();
    if (!isOwner() || !event.dataTransfer) return;
    const entries = [...event.dataTransfer.items].flatMap((item) => item.webkitGetAsEntry() || []);
    if (entries.length) enqueueBatch((await Promise.all(entries.map(collectFiles))).flat());
  };

  const fileInput = makeFileInput({ id: "files", multiple: true }, enqueueFiles);
  const directoryInput = makeFileInput({ id: "folder", webkitdirectory: true }, enqueueFiles);
  const buttons = make(
    "div",
    { className: "buttons" },
    makeTextButton(tr("Choose files"), () => fileInput.click(), { isPrimary: true }),
    makeTextButton(tr("Choose a folder"), () => directoryInput.click()),
  );
  const types = tr("Music, audiobooks, covers, playlists, cue sheets and lyrics");
  const dropZone = makePlaceholder("upload", tr("Upload from here"), types, buttons, fileInput, directoryInput);
  dropZone.classList.add("drop-zone");
  const showSources = () => (location.hash = makeLink("settings", { path: "settings.library/settings.music" }));
  const otherSources = make(
    "div",
    { className: "buttons" },
    showButton,
    makeTextButton(tr("Add a station"), askForStation, { icon: "radio" }),
    makeTextButton(tr("Drives and shares"), showSources, { icon: "server" }),
  );
  const body = make("div", { className: "uploads" }, dropZone, activity, status, errorList, otherSources);
  return { element: make("div", {}, makeHeader(tr("Add music")), body) };
}
