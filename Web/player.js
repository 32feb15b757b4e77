// The now-playing page, and the mini player that is shown with the other pages.

import { get, post, serializeCalls } from "./api.js";
import { makeBackdrop, makeCover } from "./covers.js";
import { showMenu } from "./dialogs.js";
import { goBack, make, makeIconButton, makeLabels, makeSlider, makeTextButton, updateIconButton } from "./dom.js";
import { showItemMenu } from "./menus.js";
import { showToast } from "./notices.js";
import { getPosition, hasRight, isAdvancing, isOwner, makeChangeDetector, sendCommand, state } from "./state.js";
import { formatNumber, formatTime, joinWithDots, tr } from "./words.js";

/** The distance of a jump in a book, in seconds. */
const jumpDistance = 30;
/** The shortest seek that offers an undo, in seconds. */
const minUndoDistance = 10;

const nextRepeatModes = { off: "all", all: "one", one: "off" };

const canSeek = () => !!state.duration && hasRight("seek") && state.abilities.includes("seek");
const isReceiver = () => state.source !== "queue";
const openPage = (/** @type {string} */ name) => () => (location.hash = `#${name}`);

function makeScrubber() {
  const { input, showValue } = makeSlider(tr("Position"));
  const elapsedLabel = make("span", {});
  const durationLabel = make("span", {});
  let timer = 0;
  const showElapsed = () => {
    elapsedLabel.textContent = state.track && formatTime(state.duration ? input.valueAsNumber : getPosition());
    input.setAttribute("aria-valuetext", formatTime(input.valueAsNumber));
  };
  const update = () => {
    clearTimeout(timer);
    input.disabled = !canSeek();
    durationLabel.textContent = state.duration ? formatTime(state.duration) : "";
    showValue(Math.floor(getPosition()), 0, Math.ceil(state.duration || 0));
    showElapsed();
    if (isAdvancing()) timer = setTimeout(update, 10 + (1000 - (getPosition() % 1) * 1000) / (state.speed || 1));
  };
  input.id = "scrubber";
  input.oninput = showElapsed;
  input.onchange = async () => {
    const origin = getPosition();
    const destination = input.valueAsNumber;
    await sendCommand("seek", destination);
    if (Math.abs(destination - origin) < minUndoDistance) return;
    showToast(formatTime(destination), () => sendCommand("seek", origin));
  };
  return { element: make("div", { className: "scrubber", dir: "ltr" }, input, elapsedLabel, durationLabel), update };
}

function makeVolume() {
  const { input, showValue } = makeSlider(tr("Volume"));
  const levelLabel = make("span", {});
  const muteButton = makeIconButton("sound", tr("Mute"), () => sendCommand("mute", !state.muted));
  const sendVolume = serializeCalls((/** @type {number} */ level) => sendCommand("volume", level));
  input.id = "volume";
  input.oninput = () => {
    levelLabel.textContent = input.value;
    return sendVolume(input.valueAsNumber);
  };
  const update = () => {
    showValue(state.volume || 0, state.volume_min, state.volume_max);
    levelLabel.textContent = input.value;
    input.hidden = state.volume === null || !hasRight("volume");
    levelLabel.hidden = input.hidden;
    muteButton.hidden = input.hidden && !hasRight("mute");
    muteButton.disabled = !hasRight("mute");
    updateIconButton(muteButton, state.muted ? "muted" : "sound", tr("Mute"), state.muted);
  };
  return { element: make("div", { className: "volume" }, muteButton, input, levelLabel), update };
}

function makePlayButton() {
  const element = makeIconButton("play", tr("Play"), () => sendCommand("toggle"));
  const update = () => {
    const isPlaying = state.state === "playing";
    updateIconButton(element, isPlaying ? "pause" : "play", isPlaying ? tr("Pause") : tr("Play"));
    const isAllowed = isPlaying ? hasRight("pause") : !!state.track || state.queue.length > 0;
    element.disabled = !isAllowed || !state.abilities.includes("pause");
  };
  return { element, update };
}

/**
 * @param {"previous" | "next"} command
 * @param {string} label
 */
function makeSkipButton(command, label) {
  const element = makeIconButton(command, label, () => sendCommand(command));
  const update = () => (element.disabled = !hasRight("skip") || !state.abilities.includes("skip") || !state.track);
  return { element, update };
}

/**
 * @param {string} icon
 * @param {string} label
 * @param {number} seconds
 */
function makeJumpButton(icon, label, seconds) {
  const element = makeIconButton(icon, label, () => sendCommand("jump", seconds));
  element.classList.add("jump");
  element.dataset.seconds = String(jumpDistance);
  return { element, update: () => Object.assign(element, { hidden: !state.has_chapters, disabled: !canSeek() }) };
}

/** @param {"shuffle" | "repeat"} mode */
function makeModeButton(mode) {
  const getNextValue = () => (mode === "shuffle" ? !state.shuffle : nextRepeatModes[state.repeat]);
  const element = makeIconButton(mode, "", () => sendCommand(mode, getNextValue()));
  const update = () => {
    if (mode === "shuffle") updateIconButton(element, mode, tr("Shuffle"), state.shuffle);
    else if (state.repeat === "one") updateIconButton(element, "repeatOne", tr("Repeat one"), true);
    else updateIconButton(element, mode, tr("Repeat"), state.repeat === "all");
    element.hidden = state.has_chapters;
    element.disabled = !hasRight(mode) || !state.has_play_modes;
  };
  return { element, update };
}

function makeFavouriteButton() {
  let isOn = false;
  const element = makeIconButton("heart", tr("Favourite"), () => post("favourite", { on: !isOn }));
  const hasChanged = makeChangeDetector();
  const update = async () => {
    element.hidden = !isOwner() || !state.track || isReceiver() || state.speed !== null;
    if (!hasChanged(state.track?.key, state.revisions.listening, element.hidden) || element.hidden) return;
    isOn = (await get("favourite").catch(() => ({ on: false }))).on;
    updateIconButton(element, "heart", tr("Favourite"), isOn);
  };
  return { element, update };
}

async function showSleepMenu() {
  /** @type {number[]} */
  const durations = (await get("player")).sleep_minutes;
  const makeChoice = (/** @type {number} */ minutes) => ({
    title: minutes ? tr("%s min", minutes) : tr("Off"),
    run: () => sendCommand("sleep", minutes),
  });
  const afterChapter = { title: tr("End of chapter"), run: () => sendCommand("sleep_after_chapter") };
  const isRunning = state.sleep_minutes !== null || state.sleeps_after_chapter;
  const choices = [state.has_chapters && afterChapter, ...durations.map(makeChoice), isRunning && makeChoice(0)];
  showMenu(tr("Sleep timer"), choices);
}

const formatSpeed = (/** @type {number} */ speed) => `${formatNumber(speed)}×`;

async function showSpeedMenu() {
  const makeChoice = (/** @type {number} */ speed) => ({
    title: formatSpeed(speed),
    isSelected: speed === state.speed,
    run: () => sendCommand("speed", speed),
  });
  showMenu(tr("Speed"), (await get("player")).speeds.map(makeChoice));
}

/** Returns the row of captioned buttons beneath the volume. */
function makeExtras() {
  const lyrics = makeTextButton(tr("Lyrics"), openPage("lyrics"), { icon: "lyrics" });
  const chapters = makeTextButton(tr("Chapters"), openPage("book"), { icon: "queue" });
  const speed = makeTextButton("", showSpeedMenu);
  const sleep = makeTextButton(tr("Sleep timer"), showSleepMenu, { icon: "moon" });
  const resume = makeTextButton(tr("Back to the queue"), () => sendCommand("resume"), { icon: "queue" });
  const update = () => {
    lyrics.hidden = !state.lyrics_title;
    lyrics.childNodes[1].textContent = state.lyrics_title;
    chapters.hidden = !state.has_chapters;
    speed.hidden = state.speed === null || !hasRight("seek");
    speed.textContent = formatSpeed(state.speed || 1);
    speed.setAttribute("aria-label", `${speed.textContent} ${tr("Speed")}`);
    resume.hidden = !isReceiver() || !state.queue.length;
    sleep.hidden = !hasRight("sleep") || !state.track;
    const remaining = state.sleeps_after_chapter ? tr("End of chapter") : tr("%s min", state.sleep_minutes || 0);
    const isRunning = state.sleeps_after_chapter || state.sleep_minutes !== null;
    sleep.childNodes[1].textContent = isRunning ? remaining : tr("Sleep timer");
    sleep.classList.toggle("primary", isRunning);
  };
  return { element: make("div", { className: "extras" }, resume, lyrics, chapters, speed, sleep), update };
}

function showTrackMenu() {
  const details = { title: tr("Details"), icon: "info", run: openPage("details") };
  return showItemMenu({}, { omitted: ["play", "shuffle", "next", "add"], extraChoices: [details] });
}

export function makePlayer() {
  const play = makePlayButton();
  play.element.id = "play";
  const transport = [
    makeModeButton("shuffle"),
    makeSkipButton("previous", tr("Previous track")),
    makeJumpButton("rewind", tr("Back %s s", jumpDistance), -jumpDistance),
    play,
    makeJumpButton("forward", tr("Forward %s s", jumpDistance), jumpDistance),
    makeSkipButton("next", tr("Next track")),
    makeModeButton("repeat"),
  ];
  const miniControls = [makePlayButton(), makeSkipButton("next", tr("Next track"))];
  const favourite = makeFavouriteButton();
  const transportRow = {
    element: make("div", { className: "transport", dir: "ltr" }, ...transport.map(({ element }) => element)),
    update: () => transport.forEach((button) => button.update()),
  };
  const rows = [makeScrubber(), transportRow, makeVolume(), makeExtras()];
  const title = make("h1", { id: "title" });
  const artist = make("p", {});
  const note = make("small", {});
  const problem = make("p", { className: "error", role: "alert" });
  const artwork = make("div", { className: "artwork" });
  const formatButton = make("a", { href: "#details", className: "link" });
  const menuButton = makeIconButton("more", tr("More"), showTrackMenu);
  const browseButton = makeTextButton(tr("Library"), openPage("library"), { icon: "library", isPrimary: true });
  const miniLink = make("a", { href: "#playing", className: "row" });
  const hasTrackChanged = makeChangeDetector();
  const hasCoverChanged = makeChangeDetector();

  const update = () => {
    const { track } = state;
    title.textContent = track ? track.title : tr("Nothing playing");
    artist.textContent = track && track.artist;
    const source = isReceiver() && joinWithDots(state.source_name, state.sender);
    note.textContent = state.buffering ? tr("Buffering…") : joinWithDots(track?.album, source);
    if (problem.textContent !== (state.problem || "")) problem.textContent = state.problem;
    formatButton.textContent = state.format;
    formatButton.hidden = !state.format;
    menuButton.hidden = !track || isReceiver();
    browseButton.hidden = !!track || !state.lists.length;
    document.title = joinWithDots(track?.title, "Tactus");
    const cover = track && track.cover;
    const coverName = track ? track.album || track.title : "";
    if (hasCoverChanged(cover, coverName)) {
      artwork.replaceChildren(makeBackdrop(cover), makeCover(cover, 720, coverName));
    }
    if (hasTrackChanged(track, state.problem)) {
      const labels = makeLabels(title.textContent, state.problem || artist.textContent);
      labels.classList.toggle("has-error", !!state.problem);
      miniLink.replaceChildren(makeCover(cover, 96, coverName), labels);
    }
    for (const control of [...miniControls, favourite, ...rows]) control.update();
  };

  const closeButton = makeIconButton("collapse", tr("Close"), goBack);
  const topBar = make("div", { className: "top" }, closeButton, formatButton, menuButton);
  const labels = make("div", {}, title, artist, note, problem);
  const names = make("div", { className: "names" }, labels, favourite.element, browseButton);
  const controls = make("div", { className: "controls" }, names, ...rows.map(({ element }) => element));
  const miniButtons = miniControls.map(({ element }) => element);
  return {
    element: make("section", { id: "playing", label: tr("Now playing") }, topBar, artwork, controls),
    miniPlayer: make("aside", { id: "mini", label: tr("Now playing") }, miniLink, ...miniButtons),
    update,
  };
}
