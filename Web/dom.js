// Elements and buttons. Strings become text nodes, so no text from the server is parsed as markup.

import { makeIcon } from "./icons.js";
import { tr } from "./words.js";

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @typedef {object} Page
 * @property {HTMLElement} element
 * @property {() => unknown} [update] Called when the page is shown, and at each change of the state.
 * @property {() => void} [hide] Called when another page replaces this one.
 * @property {(query: URLSearchParams) => boolean} [navigate] Returns whether the page has handled a new query itself.
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> & {label?: string, role?: string}} properties
 * @param {...Child} children
 */
export function make(tag, { label, role, ...properties }, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  if (label) element.setAttribute("aria-label", label);
  if (role) element.setAttribute("role", role);
  setChildren(element, ...children);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

export const setChildren = (/** @type {Element} */ parent, /** @type {Child[]} */ ...children) =>
  parent.replaceChildren(...children.flatMap((child) => child || []));

/**
 * @template {Element} Target
 * @param {Target} element
 * @param {boolean} isCurrent
 */
export function markCurrent(element, isCurrent) {
  element.setAttribute("aria-current", String(isCurrent));
  return element;
}

/**
 * @param {string} icon
 * @param {string} label
 * @param {() => unknown} action
 */
export function makeIconButton(icon, label, action) {
  const button = make("button", { type: "button", className: "round", onclick: action });
  updateIconButton(button, icon, label);
  return button;
}

/**
 * @param {HTMLButtonElement} button
 * @param {string} icon
 * @param {string} label
 * @param {boolean} [isOn] For a toggle button.
 */
export function updateIconButton(button, icon, label, isOn) {
  // Replacing the icon between a press and its release would cancel the click.
  if (!button.querySelector(`.icon-${icon}`)) button.replaceChildren(makeIcon(icon));
  button.title = label;
  button.setAttribute("aria-label", label);
  if (isOn !== undefined) button.setAttribute("aria-pressed", String(isOn));
}

/**
 * @param {string} text
 * @param {() => unknown} action
 * @param {{icon?: string, isPrimary?: boolean}} options
 */
export function makeTextButton(text, action, { icon, isPrimary } = {}) {
  const className = isPrimary ? "pill primary" : "pill";
  return make("button", { type: "button", className, onclick: action }, icon && makeIcon(icon), text);
}

export const makeLabels = (/** @type {string} */ title, /** @type {?string} */ subtitle = null) =>
  make("span", { className: "labels" }, make("b", {}, title), subtitle && make("small", {}, subtitle));

export const makeLink = (/** @type {string} */ name, /** @type {Record<string, string>} */ query = {}) =>
  `#${name}?${new URLSearchParams(query)}`;

export const goBack = () => (history.state?.hasPrevious ? history.back() : location.replace("#home"));

export const makeBackButton = () => makeIconButton("back", tr("Back"), goBack);

/** Returns the title bar of a page that was opened from another. */
export const makeHeader = (/** @type {string} */ title, /** @type {Child[]} */ ...actions) =>
  make("header", {}, makeBackButton(), make("h1", {}, title), ...actions);

/**
 * Returns the message of a page that is empty or has failed, with the buttons for the next step.
 * @param {string} icon
 * @param {string} title
 * @param {?string} text
 * @param {...Child} buttons
 */
export function makePlaceholder(icon, title, text, ...buttons) {
  const heading = make("h2", {}, title);
  return make("div", { className: "placeholder" }, makeIcon(icon), heading, text && make("p", {}, text), ...buttons);
}

export const makeErrorPlaceholder = (/** @type {Error} */ error, /** @type {() => unknown} */ retry) =>
  makePlaceholder("warning", error.message, null, makeTextButton(tr("Try again"), retry, { isPrimary: true }));

/**
 * Returns a function that fills `container` with what `load` returns, or with its error. Only the latest call counts.
 * @param {HTMLElement} container
 * @param {() => Promise<Child[]>} load
 */
export function makeLoader(container, load) {
  let callCount = 0;
  const reload = async () => {
    const callNumber = ++callCount;
    /** @type {Child[]} */
    const children = await load().catch((error) => [makeErrorPlaceholder(error, reload)]);
    if (callNumber === callCount) preserveFocus(container, () => setChildren(container, ...children));
  };
  return reload;
}

/**
 * Calls `rebuild`. If that replaces the focused control of `container`, the control at its index gets the focus.
 * @param {Element} container
 * @param {() => void} rebuild
 */
export function preserveFocus(container, rebuild) {
  const listControls = () => [...container.querySelectorAll("a, button, input, select")];
  const focused = document.activeElement;
  const index = focused ? listControls().indexOf(focused) : -1;
  rebuild();
  if (index < 0 || document.activeElement === focused) return;
  const control = focused?.isConnected ? focused : listControls()[index];
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
}

/**
 * Returns a slider that ignores updates while it is being dragged.
 * @param {string} label
 */
export function makeSlider(label) {
  const input = make("input", { label, type: "range" });
  let isHeld = false;
  const paintTrack = () => {
    const [value, min, max] = [input.value, input.min, input.max].map(Number);
    input.style.setProperty("--level", `${(100 * (value - min)) / (max - min || 1)}%`);
  };
  input.addEventListener("input", () => {
    isHeld = true;
    paintTrack();
  });
  for (const name of ["change", "pointercancel", "blur"]) input.addEventListener(name, () => (isHeld = false));
  // A drag that ends at its starting value emits no `change`.
  input.addEventListener("pointerup", () => setTimeout(() => (isHeld = false)));
  const showValue = (/** @type {number} */ value, /** @type {number} */ min, /** @type {number} */ max) => {
    if (!isHeld) Object.assign(input, { min, max, value });
    paintTrack();
  };
  return { input, showValue };
}
