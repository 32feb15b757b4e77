// The controls of a form's rows: one factory for each case of `FormRowReply.Kind`.

import { serializeCalls } from "./api.js";
import { showPrompt } from "./dialogs.js";
import { make, makeIconButton, makeLabels, makeSlider, makeTextButton } from "./dom.js";
import { makeEqualiser } from "./equaliser.js";
import { makeIcon, makeSVG } from "./icons.js";
import { tr } from "./words.js";

/**
 * @typedef {object} Row
 * @property {string} id
 * @property {string} kind
 * @property {string} title
 * @property {string} [help]
 * @property {string} [screen_only] The reason why only the touchscreen offers the row.
 * @property {string} [icon]
 * @property {boolean} enabled
 * @property {boolean} destructive
 * @property {boolean} busy
 * @property {boolean} opens
 * @property {any} value
 * @property {string} [text]
 * @property {{min: number, max: number, step: number, unit: string}} [range]
 * @property {{id: string, title: string}[]} [options]
 * @property {{kind: string, hint?: string}} [input]
 * @property {string[]} [modules]
 * @property {import("./equaliser.js").Response} [equaliser]
 */

/**
 * @typedef {object} RowActions
 * @property {(value?: string | number | boolean) => Promise<unknown>} submit The form shows its error.
 * @property {(value: string) => Promise<unknown>} submitText It rejects with its error.
 * @property {(value: string | number) => Promise<unknown>} preview
 */

/** @typedef {{element: HTMLElement, update: (row: Row) => void}} Control */
/** @typedef {(row: Row, actions: RowActions) => Control} ControlFactory */

const qrMargin = 4;

const makeTitle = (/** @type {Row} */ { icon, title, help }) => [icon && makeIcon(icon), makeLabels(title, help)];
const makeValueLabel = () => make("span", { className: "value" });

/**
 * Returns a row that shows its formatted value.
 * @param {Row} row
 * @param {(() => unknown) | null} action
 * @param {...import("./dom.js").Child} trailing
 * @returns {Control}
 */
function makeValueRow(row, action, ...trailing) {
  const valueLabel = makeValueLabel();
  const element = make(action ? "button" : "div", { onclick: action }, ...makeTitle(row), valueLabel, ...trailing);
  return { element, update: ({ text }) => (valueLabel.textContent = text || "") };
}

/**
 * Shows the editor of the text row `row`. A new PIN is typed twice.
 * @param {Row} row
 * @param {(value: string) => Promise<unknown>} submit
 */
export function showTextEditor({ title, value, input }, submit) {
  const field = { label: title, value, kind: input?.kind, isOptional: true };
  const fields = field.kind === "pin" ? [field, { ...field, label: tr("Type it again") }] : [field];
  const submitIfRepeated = async (/** @type {string} */ text, repetition = text) => {
    if (repetition !== text) throw new Error(tr("The two PINs differ. Type them again."));
    await submit(text);
  };
  return showPrompt(title, fields, submitIfRepeated, { text: input?.hint });
}

/**
 * Returns a row of toggle buttons, one for each option.
 * @param {Row} row
 * @param {(id: string, row: Row) => unknown} choose
 * @param {(id: string, row: Row) => boolean} isChosen
 * @returns {Control}
 */
function makeSegments(row, choose, isChosen) {
  const options = row.options || [];
  const buttons = options.map(({ id, title }) => makeTextButton(title, () => choose(id, row)));
  const group = make("div", { className: "segments", role: "group", label: row.title }, ...buttons);
  const update = (/** @type {Row} */ latest) => {
    row = latest;
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", String(isChosen(options[index].id, row))));
  };
  return { element: make("div", {}, ...makeTitle(row), group), update };
}

/** @type {Record<string, ControlFactory>} */
export const controlFactories = {
  toggle(row, { submit }) {
    const input = make("input", { type: "checkbox", role: "switch" });
    input.onchange = () => submit(input.checked);
    const update = (/** @type {Row} */ { value, busy }) => void (busy || (input.checked = value));
    if (!row.opens) return { element: make("label", {}, ...makeTitle(row), input), update };
    input.setAttribute("aria-label", row.title);
    const button = make("button", { className: "opener", onclick: () => submit() }, ...makeTitle(row));
    return { element: make("div", {}, button, input), update };
  },

  slider(row, { submit, preview }) {
    const { input, showValue } = makeSlider(row.title);
    const { min = 0, max = 0, step = 1, unit = "" } = row.range || {};
    const { element, update: showText } = makeValueRow(row, null, input);
    const sendInOrder = serializeCalls((/** @type {() => Promise<unknown>} */ send) => send());
    input.step = String(step);
    input.oninput = () => {
      showText({ ...row, text: input.value + unit });
      sendInOrder(() => preview(input.valueAsNumber));
    };
    input.onchange = () => {
      const value = input.valueAsNumber;
      return sendInOrder(() => submit(value));
    };
    const update = (/** @type {Row} */ latest) => {
      if (!latest.busy) showValue(latest.value, min, max);
      if (Math.abs(input.valueAsNumber - latest.value) >= step) return;
      showText(latest);
      input.setAttribute("aria-valuetext", latest.text || "");
    };
    return { element, update };
  },

  stepper(row, { submit }) {
    const { min = 0, max = 0, step = 1 } = row.range || {};
    let value = 0;
    const addSteps = (/** @type {number} */ count) => {
      value = Math.max(min, Math.min(value + count * step, max));
      return submit(value);
    };
    const decrease = makeIconButton("minus", `${tr("Less")}: ${row.title}`, () => addSteps(-1));
    const increase = makeIconButton("add", `${tr("More")}: ${row.title}`, () => addSteps(1));
    const valueLabel = make("output", {});
    const stepper = make("div", { className: "stepper" }, decrease, valueLabel, increase);
    const update = (/** @type {Row} */ latest) => {
      if (!latest.busy) value = latest.value;
      valueLabel.textContent = latest.text || "";
      decrease.disabled = !latest.enabled || value <= min;
      increase.disabled = !latest.enabled || value >= max;
    };
    return { element: make("div", {}, ...makeTitle(row), stepper), update };
  },

  picker(row, { submit }) {
    const options = (row.options || []).map(({ id, title }) => new Option(title, id));
    // The current value may not be among the options, as when its sound card is disconnected.
    const other = make("option", { disabled: true });
    const select = make("select", {}, ...options);
    select.onchange = () => submit(select.value);
    const update = (/** @type {Row} */ { value, text, busy }) => {
      if (busy) return;
      const selected = options.find((option) => option.value === value);
      other.textContent = text || "";
      if (selected) other.remove();
      else select.prepend(other);
      (selected || other).selected = true;
    };
    return { element: make("label", {}, ...makeTitle(row), select), update };
  },

  segments: (row, { submit }) => makeSegments(row, (id) => submit(id), (id, { value }) => value === id),

  weekdays(row, { submit }) {
    // The days as last tapped, so that a quick second tap does not undo the first.
    const days = new Set();
    const toggleDay = (/** @type {string} */ id) => {
      if (!days.delete(id)) days.add(id);
      return submit([...days].join(" "));
    };
    const { element, update: showDays } = makeSegments(row, toggleDay, (id, { value }) => value.includes(id));
    const update = (/** @type {Row} */ latest) => {
      days.clear();
      for (const day of latest.value) days.add(day);
      showDays(latest);
    };
    return { element, update };
  },

  option(row, { submit }) {
    const checkMark = makeIcon("check");
    const element = make("button", { onclick: () => submit() }, ...makeTitle(row), checkMark);
    const update = (/** @type {Row} */ { value }) => {
      element.setAttribute("aria-pressed", String(value));
      checkMark.style.visibility = value ? "" : "hidden";
    };
    return { element, update };
  },

  time(row, { submit }) {
    const sendTime = serializeCalls((/** @type {string} */ time) => submit(time));
    const input = make("input", { type: "time", required: true });
    input.onchange = () => input.value && sendTime(input.value);
    const showTime = () => (input.value = row.value);
    input.onblur = () => input.value || showTime();
    const update = (/** @type {Row} */ latest) => {
      row = latest;
      if (document.activeElement !== input) showTime();
    };
    return { element: make("label", {}, ...makeTitle(row), input), update };
  },

  text(row, { submitText }) {
    const { element, update: showText } = makeValueRow(row, () => showTextEditor(row, submitText), makeIcon("edit"));
    const update = (/** @type {Row} */ latest) => {
      row = latest;
      showText(latest);
    };
    return { element, update };
  },

  link: (row, { submit }) => makeValueRow(row, () => submit(), makeIcon("chevron")),
  action: (row, { submit }) => makeValueRow(row, () => submit()),
  info: (row) => makeValueRow(row, null),

  progress(row) {
    const bar = make("progress", { label: row.title });
    const { element, update: showText } = makeValueRow(row, null, bar);
    const update = (/** @type {Row} */ latest) => {
      showText(latest);
      if (latest.value === null) bar.removeAttribute("value");
      else bar.value = latest.value;
    };
    return { element, update };
  },

  qrCode({ modules = [], text = "" }) {
    const squares = modules.flatMap((line, y) => [...line].map((bit, x) => (bit === "1" ? `M${x} ${y}h1v1h-1z` : "")));
    const side = modules.length + 2 * qrMargin;
    const attributes = { viewBox: `${-qrMargin} ${-qrMargin} ${side} ${side}`, role: "img", "aria-label": text };
    const picture = makeSVG("svg", attributes, makeSVG("path", { d: squares.join("") }));
    return { element: make("div", {}, make("div", { className: "qr-code wide" }, picture)), update: () => {} };
  },

  equaliser: makeEqualiser,
};
