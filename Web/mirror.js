// The script of `tactus mirror`, which shows the kiosk's screen and forwards pointer events to it as touches.

export {};

/** @typedef {{phase: string, x: number, y: number, finger: number}} TouchReport */

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const notice = /** @type {HTMLElement} */ (document.querySelector("p"));
const sleep = (/** @type {number} */ milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function request(path, options) {
  const reply = await fetch(path, options).catch(() => {
    throw new Error("The mirror has stopped. Run 'tactus mirror' again, and open its new URL.");
  });
  if (!reply.ok) throw new Error(await reply.text());
  return reply;
}

/** @param {ImageBitmap} picture */
function draw(picture) {
  if (canvas.width !== picture.width) canvas.width = picture.width;
  if (canvas.height !== picture.height) canvas.height = picture.height;
  canvas.getContext("2d")?.drawImage(picture, 0, 0);
  picture.close();
}

async function watchScreen() {
  let frame = "";
  for (;;) {
    // At most 30 frames a second, and none while the tab is hidden.
    const throttle = sleep(33).then(() => new Promise(requestAnimationFrame));
    try {
      const reply = await request(`screen/${frame}`);
      draw(await createImageBitmap(await reply.blob()));
      frame = reply.headers.get("Tactus-Frame") || "";
      notice.textContent = "";
    } catch (error) {
      frame = "";
      notice.textContent = error instanceof Error ? error.message : String(error);
      await sleep(1000);
    }
    canvas.classList.toggle("stale", frame === "");
    await throttle;
  }
}

/** @type {Map<number, number>} The kiosk's finger number for each pointer id. */
const fingers = new Map();
/** @type {TouchReport[]} */
const unsent = [];
let isSending = false;

/**
 * Queues `touch`. Touches are sent one at a time to keep their order, and consecutive queued moves are coalesced.
 * @param {TouchReport} touch
 */
async function send(touch) {
  const last = unsent[unsent.length - 1];
  if (touch.phase === "move" && last?.phase === "move" && last.finger === touch.finger) unsent.pop();
  unsent.push(touch);
  if (isSending) return;
  isSending = true;
  for (let next; (next = unsent.shift()); ) await post(next);
  isSending = false;
}

/** @param {TouchReport} touch */
function post({ phase, x, y, finger }) {
  return request(`touch/${phase}/${x}/${y}/${finger}`, { method: "POST", keepalive: true })
    .catch((error) => { notice.textContent = error.message; });
}

/**
 * @param {string} phase
 * @param {PointerEvent} event
 */
function forward(phase, event) {
  const finger = fingers.get(event.pointerId);
  if (finger === undefined) return;
  if (phase === "up" || phase === "cancel") fingers.delete(event.pointerId);
  const bounds = canvas.getBoundingClientRect();
  const toPixel = (/** @type {number} */ fraction, /** @type {number} */ size) =>
    Math.min(Math.max(Math.floor(fraction * size), 0), size - 1);
  const x = toPixel((event.clientX - bounds.left) / bounds.width, canvas.width);
  const y = toPixel((event.clientY - bounds.top) / bounds.height, canvas.height);
  send({ phase, x, y, finger });
}

canvas.addEventListener("pointerdown", (event) => {
  if (event.button !== 0) return;
  let finger = 0;
  while ([...fingers.values()].includes(finger)) finger += 1;
  fingers.set(event.pointerId, finger);
  canvas.setPointerCapture(event.pointerId);
  forward("down", event);
});
for (const phase of /** @type {const} */ (["move", "up", "cancel"])) {
  canvas.addEventListener(`pointer${phase}`, (event) => forward(phase, event));
}
canvas.addEventListener("contextmenu", (event) => event.preventDefault());

// A touch that never ends would keep its control pressed.
addEventListener("pagehide", () => {
  for (const finger of fingers.values()) post({ phase: "cancel", x: 0, y: 0, finger });
});

watchScreen();
