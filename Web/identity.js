// Verification that a host is the paired device, and the search for the device after its address has changed.
// A request carries a signature in place of the token, so a host that takes the device's address learns no secret.

import { reloadPage } from "./boot.js";
import { computeHMAC, computeSHA256, makeNonce } from "./digest.js";

/** @typedef {"verified" | "unpaired" | "unreachable"} Verdict */

const challengeTimeout = 10000;
const ownPort = location.port || "80";
const ownHost = `${location.hostname}:${ownPort}`;

/** The ticket of the last verification, which the device accepts for two minutes while its addresses are unchanged. */
let ticket = "";

const getToken = () => localStorage.getItem("token");
const computeKey = () => computeSHA256(getToken() || "");
export const isInstalled = () => matchMedia("(display-mode: standalone)").matches;
const getOrigin = (/** @type {string} */ host) => (host === ownHost ? "." : `//${host}`);

/**
 * Returns what the last verification stored. `isDirect` is false behind a proxy, whose host the device cannot sign.
 * @returns {?{hosts: string[], isDirect: boolean}}
 */
const loadDevice = () => JSON.parse(localStorage.getItem("device") || "null");

/** @param {string} token */
export function storeToken(token) {
  localStorage.setItem("token", token);
  localStorage.removeItem("device");
}

/**
 * Returns the headers that authenticate one request. They are valid only after `verifyHost` has succeeded.
 * @param {string} method
 * @param {string} path The percent-encoded path after `api/v1/`.
 * @param {import("./api.js").Parameters} query
 * @param {string} body
 */
export function signRequest(method, path, query, body) {
  const queryFields = Object.keys(query).sort().flatMap((name) => [name, String(query[name])]);
  const fields = [method, decodeURIComponent(path), ...queryFields, body];
  const content = fields.map((field) => `${new TextEncoder().encode(field).length}:${field}`).join("");
  const key = computeKey();
  // The signature has its own header, since the browser caches covers by `Authorization`.
  return {
    Authorization: `Tactus ${computeSHA256(key)}`,
    "Tactus-Signature": `${ticket} ${computeHMAC(`${ticket} ${content}`, key)}`,
  };
}

/**
 * Challenges `host`. The result has the device's `hosts` only if their signature is right.
 * @param {string} host
 * @returns {Promise<{hosts?: string[], status?: number, version?: ?string, newTicket?: string}>}
 */
async function challengeHost(host) {
  const key = computeKey();
  const nonce = makeNonce();
  const controller = new AbortController();
  setTimeout(() => controller.abort(), challengeTimeout);
  try {
    const url = `${getOrigin(host)}/api/v1/identity?client=${computeSHA256(key)}&nonce=${nonce}`;
    const response = await fetch(url, { signal: controller.signal, redirect: "error" });
    if (!response.ok) return { status: response.status };
    const { hosts, proof, ticket: newTicket } = await response.json();
    const signedText = hosts.join(" ");
    if (proof !== computeHMAC(`${nonce} ${signedText}`, key)) return {};
    const version = response.headers.get("Tactus-Page-Version");
    return { hosts: signedText ? signedText.split(" ") : [], version, newTicket };
  } catch (error) {
    return {};
  }
}

/**
 * Challenges all of `candidates` at once, and returns the first in their order that the device has signed.
 * @param {string[]} candidates
 */
async function findVerifiedHost(candidates) {
  const results = candidates.map(challengeHost);
  for (const [index, host] of candidates.entries()) if ((await results[index]).hosts?.includes(host)) return host;
  return null;
}

/**
 * Opens the page, with its pairing, at the first of `candidates` that is the device. It returns only if none is.
 * @param {string[]} candidates
 */
async function moveToDevice(candidates) {
  if (location.protocol !== "http:") return;
  const host = await findVerifiedHost(candidates.filter((candidate) => candidate !== ownHost));
  if (!host) return;
  const body = JSON.stringify({ token: getToken() });
  const response = await fetch(`//${host}/api/v1/transfer`, { method: "POST", body }).catch(() => null);
  if (!response || !response.ok) return;
  location.replace(`//${host}/#pair=${(await response.json()).code}`);
  // The navigation ends this script, unless the user cancels it to keep an upload.
  await new Promise((resolve) => setTimeout(resolve, 60000));
}

/**
 * Moves to the device at `address`, which the user typed. It returns only if that is not the device.
 * @param {string} address
 */
export async function moveToAddress(address) {
  const [host] = address.trim().replace(/^https?:\/*/i, "").split("/");
  const { hosts = [] } = await challengeHost(/:\d+$/.test(host) ? host : `${host}:${ownPort}`);
  await moveToDevice(hosts);
}

/**
 * Verifies the page's own host. If that is not the device, it tries the hosts that the device last had.
 * @param {boolean} prefersName Whether to move from an IP address to the device's name, which outlasts the address.
 * @returns {Promise<Verdict>}
 */
export async function verifyHost(prefersName = false) {
  if (!getToken()) return "unpaired";
  const device = loadDevice();
  const { hosts, status, version, newTicket = "" } = await challengeHost(ownHost);
  if (!hosts || (device?.isDirect && !hosts.includes(ownHost))) {
    await moveToDevice(hosts || device?.hosts || []);
    return status === 401 ? "unpaired" : "unreachable";
  }
  ticket = newTicket;
  const isDirect = hosts.includes(ownHost);
  localStorage.setItem("device", JSON.stringify({ hosts, isDirect }));
  // An installed page must stay at the origin of its icon.
  if (prefersName && isDirect && !isInstalled()) {
    await moveToDevice(hosts.slice(0, hosts.indexOf(ownHost)).filter((host) => host.includes(".local:")));
  }
  if (version !== document.documentElement.dataset.version) await reloadPage();
  // Chromium caches a page that another origin has opened under a key that a bookmark does not use.
  if (!device) await fetch("./").then((response) => response.text(), () => {});
  return "verified";
}
