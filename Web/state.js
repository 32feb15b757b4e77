// The latest state of the device, as `GET events` reports it.

import { post } from "./api.js";

/**
 * @typedef {object} State
 * @property {"playing" | "paused" | "stopped"} state
 * @property {?{key: string, title: string, artist: ?string, album: ?string, cover: ?string}} track
 * @property {string} source
 * @property {string} source_name
 * @property {?string} sender
 * @property {string[]} abilities
 * @property {?number} speed Null except in a book.
 * @property {boolean} has_chapters
 * @property {boolean} has_play_modes
 * @property {?string} lyrics_title
 * @property {?string} format
 * @property {number} position
 * @property {?number} duration
 * @property {boolean} buffering
 * @property {?string} problem
 * @property {?number} volume
 * @property {number} volume_min
 * @property {number} volume_max
 * @property {boolean} muted
 * @property {boolean} shuffle
 * @property {"off" | "one" | "all"} repeat
 * @property {?number} sleep_minutes
 * @property {boolean} sleeps_after_chapter
 * @property {{length: number, place: ?number, version: number}} queue
 * @property {{library: number, listening: number, settings: number, run: number}} revisions
 * @property {"owner" | "guest"} role
 * @property {string[]} rights
 * @property {string[]} lists
 */

/** @type {State} */
export let state;
let receiptTime = 0;

/** @param {State} latest */
export function setState(latest) {
  state = latest;
  receiptTime = performance.now();
}

export const isOwner = () => state.role === "owner";
export const hasRight = (/** @type {string} */ right) => state.rights.includes(right);
export const isAdvancing = () => state.state === "playing" && !state.buffering;

/** Returns the position in seconds, extrapolated since the last event. */
export function getPosition() {
  const elapsed = isAdvancing() ? ((performance.now() - receiptTime) / 1000) * (state.speed || 1) : 0;
  return Math.min(state.position + elapsed, state.duration || Infinity);
}

export const sendCommand = (/** @type {string} */ command, /** @type {string | number | boolean} */ value = "") =>
  post("player", { command, value });

/** Returns a function that reports whether its arguments differ from those of its previous call. */
export function makeChangeDetector() {
  let previous = "";
  return (/** @type {unknown[]} */ ...values) => {
    const current = JSON.stringify(values);
    const hasChanged = current !== previous;
    previous = current;
    return hasChanged;
  };
}
