// The handle that moves a row of a list: by dragging, with the arrow keys, or through a menu.

import { showMenu } from "./dialogs.js";
import { makeIconButton } from "./dom.js";
import { tr } from "./words.js";

let isMoving = false;

/**
 * @param {string} title
 * @param {number} index
 * @param {ReturnType<typeof import("./list.js").makePagedList>} list
 * @param {(destination: number) => Promise<unknown>} sendMove
 */
export function makeGrip(title, index, list, sendMove) {
  const moveBy = async (/** @type {number} */ offset) => {
    if (isMoving) return;
    const destination = Math.max(0, Math.min(index + offset, list.getCount() - 1));
    isMoving = true;
    await sendMove(destination)
      .then(list.refresh)
      .finally(() => (isMoving = false));
    const movedGrip = list.findRow(destination)?.querySelector(".grip");
    if (movedGrip instanceof HTMLElement) movedGrip.focus();
  };
  let wasDragged = false;
  const grip = makeIconButton("grip", `${tr("Move")}: ${title}`, () => {
    const up = { title: tr("Move up"), run: () => moveBy(-1) };
    if (!wasDragged) showMenu(title, [up, { title: tr("Move down"), run: () => moveBy(1) }]);
    wasDragged = false;
  });
  grip.classList.add("grip");
  grip.onkeydown = (event) => {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    moveBy(event.key === "ArrowUp" ? -1 : 1);
  };
  grip.onpointerdown = (down) => {
    const row = grip.parentElement;
    if (!row) return;
    grip.setPointerCapture(down.pointerId);
    row.classList.add("lifted");
    grip.onpointermove = (event) => (row.style.transform = `translateY(${event.clientY - down.clientY}px)`);
    const endDrag = (/** @type {PointerEvent} */ event) => {
      Object.assign(grip, { onpointermove: null, onpointerup: null, onpointercancel: null });
      const distance = event.type === "pointerup" ? event.clientY - down.clientY : 0;
      const offset = Math.round(distance / row.offsetHeight);
      wasDragged = Math.abs(distance) > 10;
      row.classList.remove("lifted");
      row.style.transform = "";
      if (offset) moveBy(offset);
    };
    Object.assign(grip, { onpointerup: endDrag, onpointercancel: endDrag });
  };
  return grip;
}
