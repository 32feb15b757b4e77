// The plot of the equaliser's response. A drag moves the nearest band, or adds one if none is near.

import { serializeCalls } from "./api.js";
import { make } from "./dom.js";
import { makeSVG } from "./icons.js";

/** @typedef {{frequencies: number[], gains: number[][], kinds_with_gain: string[], max_band_count: number}} Response */

const width = 340;
const height = 220;
const margin = 10;
const minFrequency = 20;
const frequencyRatio = 1000;
/** The largest boost or cut that the plot shows, in decibels. */
const maxGain = 15;
/** The distance within which a drag takes a band, and the distance that starts a drag, in units of the plot. */
const grabRadius = 28;
const dragThreshold = 4;

const clamp = (/** @type {number} */ value, /** @type {number} */ min, /** @type {number} */ max) =>
  Math.max(min, Math.min(value, max));
const getX = (/** @type {number} */ frequency) =>
  margin + (width - 2 * margin) * clamp(Math.log(frequency / minFrequency) / Math.log(frequencyRatio), 0, 1);
const getY = (/** @type {number} */ gain) => height / 2 - (height / 2 - margin) * clamp(gain / maxGain, -1, 1);

/** Returns the frequency at `x`, to two significant digits. */
const getFrequency = (/** @type {number} */ x) =>
  Number((minFrequency * frequencyRatio ** clamp((x - margin) / (width - 2 * margin), 0, 1)).toPrecision(2));
/** Returns the gain at `y`, to 0.5 dB. */
const getGain = (/** @type {number} */ y) =>
  Math.round(2 * maxGain * clamp((height / 2 - y) / (height / 2 - margin), -1, 1)) / 2;

function makeGrid() {
  const verticals = Object.entries({ "100 Hz": 100, "1 kHz": 1000, "10 kHz": 10000 }).flatMap(([label, frequency]) => {
    const x = getX(frequency);
    const text = makeSVG("text", { x: x - 4, y: height - margin, "text-anchor": "end" }, label);
    return [makeSVG("line", { x1: x, x2: x, y1: margin, y2: height - margin }), text];
  });
  const horizontals = Object.entries({ "+10 dB": 10, "": 0, "−10 dB": -10 }).flatMap(([label, gain]) => {
    const y = getY(gain);
    const text = makeSVG("text", { x: margin, y: y - 4 }, label);
    return [makeSVG("line", { x1: margin, x2: width - margin, y1: y, y2: y }), text];
  });
  return [...verticals, ...horizontals];
}

/** @type {import("./controls.js").ControlFactory} */
export function makeEqualiser(row, { submit, preview }) {
  const curves = makeSVG("g", {});
  const handles = makeSVG("g", {});
  // The form has a row for each band, for a keyboard or a screen reader.
  const attributes = { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": row.title };
  const plot = makeSVG("svg", attributes, ...makeGrid(), curves, handles);
  const sendInOrder = serializeCalls((/** @type {() => Promise<unknown>} */ send) => send());
  /** @type {string[][]} The words of each item of `audio.eq`: `preamp GAIN` or `KIND FREQUENCY GAIN Q`, and a side. */
  let items = [];
  /** @type {?{band?: string[], start: DOMPoint, hasMoved: boolean}} */
  let drag = null;

  const listBands = () => items.filter(([kind]) => kind !== "preamp");
  const getHandle = (/** @type {string[]} */ band) => new DOMPoint(getX(Number(band[1])), getY(Number(band[2])));
  const measureDistance = (/** @type {DOMPoint} */ from, /** @type {DOMPoint} */ to) =>
    Math.hypot(from.x - to.x, from.y - to.y);
  const locatePointer = (/** @type {PointerEvent} */ { clientX, clientY }) => {
    const box = plot.getBoundingClientRect();
    return new DOMPoint(((clientX - box.x) * width) / box.width, ((clientY - box.y) * height) / box.height);
  };
  const formatItems = () => items.map((words) => words.join(" ")).join(", ");
  const drawHandles = () => {
    const makeHandle = (/** @type {string[]} */ band) => {
      const { x, y } = getHandle(band);
      return makeSVG("circle", { cx: x, cy: y, ...(band === drag?.band ? { r: 11, class: "selected" } : { r: 7 }) });
    };
    handles.replaceChildren(...listBands().map(makeHandle));
  };

  plot.onpointerdown = (event) => {
    plot.setPointerCapture(event.pointerId);
    const start = locatePointer(event);
    const measure = (/** @type {string[]} */ band) => measureDistance(getHandle(band), start);
    const [band] = listBands()
      .filter((candidate) => measure(candidate) < grabRadius)
      .sort((left, right) => measure(left) - measure(right));
    drag = { band, start, hasMoved: false };
    drawHandles();
  };
  plot.onpointermove = (event) => {
    const point = locatePointer(event);
    if (!drag || !row.equaliser || (!drag.hasMoved && measureDistance(point, drag.start) < dragThreshold)) return;
    if (!drag.band) {
      if (listBands().length >= row.equaliser.max_band_count) return;
      drag.band = ["peak", "1000", "0", "1"];
      items.push(drag.band);
    }
    drag.hasMoved = true;
    drag.band[1] = String(getFrequency(point.x));
    if (row.equaliser.kinds_with_gain.includes(drag.band[0])) drag.band[2] = String(getGain(point.y));
    drawHandles();
    sendInOrder(() => preview(formatItems()));
  };
  plot.onlostpointercapture = () => {
    const text = formatItems();
    if (drag?.hasMoved) sendInOrder(() => submit(text));
    drag = null;
    drawHandles();
  };

  const update = (/** @type {import("./controls.js").Row} */ latest) => {
    row = latest;
    if (!row.equaliser) return;
    const { frequencies, gains } = row.equaliser;
    const listPoints = (/** @type {number[]} */ curve) =>
      curve.map((gain, index) => `${getX(frequencies[index])},${getY(gain)}`).join(" ");
    curves.replaceChildren(...gains.map((curve) => makeSVG("polyline", { points: listPoints(curve) })));
    if (drag) return;
    items = row.value.split(", ").map((/** @type {string} */ item) => item.split(" "));
    drawHandles();
  };
  return { element: make("div", {}, make("div", { className: "equaliser wide" }, plot)), update };
}
