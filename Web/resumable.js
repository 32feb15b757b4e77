// The upload of one file, which resumes after a lost connection, and after a reload if the file is chosen again.

import { APIError, hasStatus, put, sendRequest, waitBeforeRetry } from "./api.js";
import { makeNonce } from "./digest.js";
import { tr } from "./words.js";

const retryDelay = 2000;
/** The number of consecutive attempts that may reach the device and still store nothing. */
const maxStalledAttemptCount = 5;

/** @returns {?{fingerprint: string, id: string, name: string}} The upload that has begun and has not ended. */
export const loadUnfinishedUpload = () => JSON.parse(localStorage.getItem("upload") || "null");

/**
 * @param {string} path
 * @param {File} file
 * @param {object} options
 * @param {boolean} [options.replace]
 * @param {number} [options.requiredSpace] The bytes that must fit, including those of the files that follow.
 * @param {(byteCount: number) => void} options.onProgress
 * @param {() => void} options.onInterruption
 * @param {AbortSignal} options.signal
 */
export async function uploadFile(path, file, options) {
  const { replace = false, requiredSpace = file.size, onProgress, onInterruption, signal } = options;
  const fingerprint = JSON.stringify([path, file.size, file.lastModified]);
  const unfinished = loadUnfinishedUpload();
  const id = unfinished?.fingerprint === fingerprint ? unfinished.id : makeNonce();
  const query = { upload: id, replace };
  let previousOffset = -1;
  let stalledAttemptCount = 0;

  const attempt = async () => {
    // A dry run comes first, since a browser reports a rejection during an upload only as a broken connection.
    const response = await sendRequest(path, { ...query, check: requiredSpace }, { method: "PUT", signal });
    const { offset } = await response.json().catch(() => Promise.reject(new APIError(0)));
    stalledAttemptCount = offset > previousOffset ? 0 : stalledAttemptCount + 1;
    previousOffset = offset;
    if (stalledAttemptCount >= maxStalledAttemptCount) {
      throw new Error(tr("The file could not be sent. Check that it can be opened, and choose it again."));
    }
    localStorage.setItem("upload", JSON.stringify({ fingerprint, id, name: file.name }));
    onProgress(offset);
    await put(path, { ...query, offset }, file.slice(offset), {
      onProgress: (byteCount) => onProgress(offset + byteCount),
      signal,
    });
  };
  try {
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        if (signal.aborted || !hasStatus(error, 0, 416, 502, 503, 504)) throw error;
      }
      onInterruption();
      await waitBeforeRetry(retryDelay);
    }
  } finally {
    if (loadUnfinishedUpload()?.id === id) localStorage.removeItem("upload");
    if (signal.aborted) sendRequest(path, { upload: id, discard: true }, { method: "PUT" }).catch(() => {});
  }
}
