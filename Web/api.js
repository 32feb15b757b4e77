// The client of the web API, which docs/web-api.md describes.

import { signRequest, verifyHost } from "./identity.js";
import { dismissError } from "./notices.js";
import { language, tr } from "./words.js";

/** @typedef {Record<string, string | number | boolean>} Parameters */

/** The server sends a heartbeat every 20 s, so a longer pause means that the connection is lost. */
const streamTimeout = 45000;
/** The time without progress after which an upload counts as interrupted. */
const uploadTimeout = 60000;
/** Half of the time for which the device accepts a ticket. */
const ticketRenewalInterval = 60000;

export class APIError extends Error {
  /**
   * @param {number} status The HTTP status, or 0 if there was no response.
   * @param {string} body
   */
  constructor(status, body = "") {
    super(body.startsWith("{") ? JSON.parse(body).message : describeDisconnection());
    this.status = status;
  }
}

export const describeDisconnection = () =>
  tr("The device does not answer. Check that it is on, and that you are on the same network.");

export const hasStatus = (/** @type {unknown} */ error, /** @type {number[]} */ ...statuses) =>
  error instanceof APIError && statuses.includes(error.status);

/** @type {Promise<import("./identity.js").Verdict>} */
let verification;
/** The time of the last verification. It is 0 once another host may have taken the device's address. */
let verificationTime = 0;
let isVerifying = false;
const invalidateVerification = () => (verificationTime = 0);
document.addEventListener("visibilitychange", invalidateVerification);

/** Returns a recent verdict on the host. Only one verification runs at a time, since each may start a transfer. */
function getVerdict() {
  if (isVerifying || Math.abs(Date.now() - verificationTime) < ticketRenewalInterval) return verification;
  isVerifying = true;
  verificationTime = Date.now();
  verification = verifyHost().finally(() => (isVerifying = false));
  return verification;
}

/**
 * Verifies the host if that is due, and calls `send` with the headers of a signed request. After a 401 it does both
 * once more, since a restart or a change of address invalidates the ticket.
 * @template Result
 * @param {[method: string, path: string, query: Parameters, body: string]} request
 * @param {(headers: Record<string, string>) => Promise<Result>} send
 * @returns {Promise<Result>}
 */
async function sendSigned(request, send, canRetry = true) {
  const verdict = await getVerdict();
  if (verdict !== "verified") {
    invalidateVerification();
    throw new APIError(verdict === "unpaired" ? 401 : 0);
  }
  try {
    // The headers are not a cookie, which the browser would also send with cross-site requests.
    return await send({ ...signRequest(...request), "Accept-Language": language });
  } catch (error) {
    if (!canRetry || !hasStatus(error, 401)) throw error;
    invalidateVerification();
    return sendSigned(request, send, false);
  }
}

/**
 * @param {string} path
 * @param {Parameters} query
 */
function makeURL(path, query) {
  const pairs = Object.entries(query).map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
  return `api/v1/${path}?${pairs.join("&")}`;
}

/**
 * @param {string} path
 * @param {Parameters} query
 * @param {RequestInit} options With `headers`, the request is not signed.
 */
export function sendRequest(path, query = {}, options = {}) {
  const send = async (/** @type {HeadersInit} */ headers) => {
    const response = await fetch(makeURL(path, query), { ...options, headers }).catch(() => null);
    if (response && response.ok) return response;
    if (response) throw new APIError(response.status, await response.text());
    if (!options.signal?.aborted) invalidateVerification();
    throw new APIError(0);
  };
  if (options.headers) return send(options.headers);
  return sendSigned([options.method || "GET", path, query, String(options.body || "")], send);
}

/**
 * @param {string} path
 * @param {Parameters} query
 * @param {AbortSignal} [signal]
 */
export const get = async (path, query = {}, signal) => (await sendRequest(path, query, { signal })).json();

/**
 * @param {string} path
 * @param {Parameters} body
 */
export async function post(path, body) {
  const response = await sendRequest(path, {}, { method: "POST", body: JSON.stringify(body) });
  dismissError();
  return response.json();
}

/** @typedef {{onProgress?: (byteCount: number) => void, signal?: AbortSignal}} UploadOptions */

/**
 * Uploads `body`, which the signature does not cover.
 * @param {string} path
 * @param {Parameters} query
 * @param {Blob} body
 * @param {UploadOptions} options
 */
export const put = (path, query, body, options = {}) =>
  sendSigned(["PUT", path, query, ""], (headers) => sendUpload(makeURL(path, query), headers, body, options));

/**
 * It uses XMLHttpRequest, since fetch does not report the progress of an upload.
 * @param {string} url
 * @param {Record<string, string>} headers
 * @param {Blob} body
 * @param {UploadOptions} options
 */
async function sendUpload(url, headers, body, { onProgress, signal }) {
  const request = new XMLHttpRequest();
  request.open("PUT", url);
  for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
  const abort = () => request.abort();
  let timer = setTimeout(abort, uploadTimeout);
  request.upload.onprogress = ({ loaded }) => {
    clearTimeout(timer);
    timer = setTimeout(abort, loaded < body.size ? uploadTimeout : 10 * uploadTimeout);
    onProgress?.(loaded);
  };
  signal?.addEventListener("abort", abort);
  await new Promise((resolve) => {
    request.onloadend = resolve;
    request.send(body);
  });
  clearTimeout(timer);
  signal?.removeEventListener("abort", abort);
  if (request.status === 0) invalidateVerification();
  if (request.status < 200 || request.status >= 300) throw new APIError(request.status, request.responseText);
}

/**
 * Resolves after `milliseconds`, or as soon as the page's visibility changes or the network returns.
 * @param {number} milliseconds
 */
export function waitBeforeRetry(milliseconds) {
  const listeners = new AbortController();
  return new Promise((resolve) => {
    document.addEventListener("visibilitychange", resolve, { signal: listeners.signal });
    window.addEventListener("online", resolve, { signal: listeners.signal });
    setTimeout(resolve, milliseconds);
  }).then(() => listeners.abort());
}

/**
 * Calls `onEvent` with each server-sent event of `path`. It reconnects, and pauses while the page is hidden.
 * It resolves once `signal` is aborted, and rejects if the server refuses the request.
 * @param {string} path
 * @param {Parameters} query
 * @param {{onEvent: (event: any) => void, onDisconnect?: () => void, signal?: AbortSignal}} options
 */
export async function watchEvents(path, query, { onEvent, onDisconnect, signal }) {
  let connection = new AbortController();
  const disconnect = () => connection.abort();
  signal?.addEventListener("abort", disconnect);
  document.addEventListener("visibilitychange", disconnect, { signal });
  for (let failureCount = 0; !signal?.aborted; failureCount++) {
    while (document.hidden) await waitBeforeRetry(3600000);
    connection = new AbortController();
    try {
      await readEvents(path, query, connection, (event) => {
        failureCount = 0;
        onEvent(event);
      });
    } catch (error) {
      if (hasStatus(error, 401, 403, 404)) throw error;
    }
    if (signal?.aborted) return;
    invalidateVerification();
    if (failureCount > 0 && !document.hidden) onDisconnect?.();
    await waitBeforeRetry(Math.min(failureCount * 1000, 5000));
  }
}

/**
 * @param {string} path
 * @param {Parameters} query
 * @param {AbortController} connection
 * @param {(event: any) => void} onEvent
 */
async function readEvents(path, query, connection, onEvent) {
  const { body } = await sendRequest(path, query, { signal: connection.signal });
  if (!body) return;
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let text = ""; ; ) {
    const timer = setTimeout(() => connection.abort(), streamTimeout);
    const { value } = await reader.read().finally(() => clearTimeout(timer));
    if (value === undefined) return;
    const events = (text + value).split("\n\n");
    text = events.pop() || "";
    for (const event of events) if (event.startsWith("data: ")) onEvent(JSON.parse(event.slice(6)));
  }
}

/**
 * Returns a function that passes its latest argument to `send`, one call at a time, so that a drag stays in order.
 * @template Value
 * @param {(value: Value) => Promise<unknown>} send
 */
export function serializeCalls(send) {
  /** @type {Promise<unknown>} */
  let pending = Promise.resolve();
  let callCount = 0;
  return (/** @type {Value} */ value) => {
    const callNumber = ++callCount;
    const result = pending.then(() => callNumber === callCount && send(value));
    pending = result.catch(() => {});
    return result.then(() => {});
  };
}
